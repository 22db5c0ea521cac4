find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cc)
nanobind_add_module(twofold_python NB_DOMAIN twofold NB_SUPPRESS_WARNINGS ${sources})
set(package ${PROJECT_BINARY_DIR}/python/twofold)
set_target_properties(twofold_python PROPERTIES OUTPUT_NAME _core
                                                LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(twofold_python PRIVATE twofold_verbs)
twofold_warnings(twofold_python)
add_dependencies(twofold_products twofold_python)

# Links beside the module make build/python importable, and an edit needs no rebuild.
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/twofold
     twofold/*.py twofold/*.pyi twofold/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/twofold/${file} ${package}/${file} SYMBOLIC)
endforeach()

if(SKBUILD)
  # A wheel finds its libraries where they were when it was built, with nothing activated.
  set_target_properties(twofold_python twofold_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET twofold_program APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/twofold)
  install(TARGETS twofold_python LIBRARY DESTINATION twofold COMPONENT wheel)
  install(TARGETS twofold_program RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  if(TARGET twofold_parquet)
    set_target_properties(twofold_parquet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS twofold_parquet LIBRARY DESTINATION ${SKBUILD_DATA_DIR}/lib/twofold
                                            COMPONENT wheel)
  endif()
endif()
