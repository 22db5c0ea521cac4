find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(twofold_program ${sources})
set_target_properties(twofold_program PROPERTIES OUTPUT_NAME twofold
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(twofold_program PRIVATE CLI11::CLI11 twofold_app twofold_verbs)
twofold_warnings(twofold_program)
twofold_optimize(twofold_program -O1 -O0)
add_dependencies(twofold_products twofold_program)
