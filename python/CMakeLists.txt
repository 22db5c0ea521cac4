# With Python 3.12 or later the module uses the stable ABI, and serves every such Python.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
  set(stable_abi OPTIONAL_COMPONENTS Development.SABIModule)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${stable_abi})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cc)
nanobind_add_module(twofold_python STABLE_ABI NB_DOMAIN twofold NB_SUPPRESS_WARNINGS ${sources})
set(package ${PROJECT_BINARY_DIR}/python/twofold)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/core/exports.map)
set_target_properties(twofold_python PROPERTIES OUTPUT_NAME _core
                      LIBRARY_OUTPUT_DIRECTORY ${package} LINK_DEPENDS ${exports})
target_link_options(twofold_python PRIVATE LINKER:--version-script=${exports})
target_link_libraries(twofold_python PRIVATE twofold_verbs)
twofold_warnings(twofold_python)
add_dependencies(twofold_products twofold_python)

# Python would prefer a module that an earlier build made with another ABI.
get_target_property(suffix twofold_python SUFFIX)
file(GLOB other_modules ${package}/_core.*.so)
list(REMOVE_ITEM other_modules ${package}/_core${suffix})
foreach(file IN LISTS other_modules)
  file(REMOVE ${file})
endforeach()

# Links beside the module make build/python importable, and an edit needs no rebuild.
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/twofold
     twofold/*.py twofold/*.pyi twofold/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/twofold/${file} ${package}/${file} SYMBOLIC)
endforeach()

if(SKBUILD)
  # The wheel finds its libraries where they were when it was built, with nothing activated, until
  # scripts/package.py copies them in. twofold.program is laid out like an installed prefix.
  set_target_properties(twofold_python twofold_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET twofold_program APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib)
  install(TARGETS twofold_python LIBRARY DESTINATION twofold COMPONENT wheel)
  install(TARGETS twofold_program RUNTIME DESTINATION twofold.program/bin COMPONENT wheel)
  install(FILES _twofold_command.py DESTINATION . COMPONENT wheel)
  # A process has one libstdc++. pip's pyarrow would load the system's, which is too old for this
  # module and for conda's libraries, so Python loads the compiler's own as it starts.
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
  cmake_path(SET runtime NORMALIZE ${compiler_folder}/../lib/libstdc++.so.6)
  if(EXISTS ${runtime} AND EXISTS ${compiler_folder}/../conda-meta)
    file(WRITE ${PROJECT_BINARY_DIR}/twofold-runtime.pth
         "import _ctypes, os; os.path.exists(r'''${runtime}''') and _ctypes.dlopen(r'''${runtime}''')\n")
    install(FILES ${PROJECT_BINARY_DIR}/twofold-runtime.pth DESTINATION . COMPONENT wheel)
  endif()
  if(TARGET twofold_parquet)
    set_target_properties(twofold_parquet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS twofold_parquet LIBRARY DESTINATION twofold.program/lib COMPONENT wheel)
  endif()
endif()
