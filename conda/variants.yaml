# The versions that environment.yml tests with.
python: ["3.13.* *_cp313"]
c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
