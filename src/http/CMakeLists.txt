twofold_module(COLD USES base)

# Beast is slow to optimize, and requests wait for the disk anyway.
set_source_files_properties(server.cc PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
