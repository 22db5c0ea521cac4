# One program for each NAME_fuzz.cc. `./dev fuzz` builds and runs them.
add_custom_target(twofold_fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cc)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE twofold_output_ledger twofold_output_tables twofold_boundary_protect
                        twofold_boundary_discovery twofold_steps_publish twofold_steps_serve)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  twofold_optimize(${name} "" -O0)
  twofold_warnings(${name})
  add_dependencies(twofold_fuzzers ${name})
endforeach()
