# The shared libraries, and what `cmake --install` puts under a prefix. See docs/library.md.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Makes twofold::NAME, the library libFILE, which exports what the MODULES mark TWOFOLD_API.
function(twofold_shared_library name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "MODULES")
  set(target twofold_shared_${name})
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  add_library(${target} SHARED "$<FILTER:$<TARGET_OBJECTS:twofold_base>,INCLUDE,/version[.]cc>")
  add_library(twofold::${name} ALIAS ${target})
  foreach(module IN LISTS arg_MODULES)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:twofold_${module}>)
    target_link_libraries(${target} PRIVATE twofold_${module})
  endforeach()
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined
                                        LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file} LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} EXPORT twofold INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  add_dependencies(twofold_products ${target})
endfunction()

# With its headers, the build folder is a prefix that the R package can be built against.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

twofold_shared_library(twofold twofold MODULES verbs boundary_device)
twofold_shared_library(device twofold_device MODULES boundary_device)

# The run paths let the program and libtwofold find the Parquet plug-in, wherever the prefix moves.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(twofold_program PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}"
                                                 INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS twofold_program)
if(TARGET twofold_parquet)
  set_target_properties(twofold_parquet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS twofold_parquet LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/twofold)
write_basic_package_version_file(twofoldConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY include/twofold TYPE INCLUDE)
install(EXPORT twofold NAMESPACE twofold:: FILE twofoldConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/twofoldConfigVersion.cmake DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
install(DIRECTORY r DESTINATION ${CMAKE_INSTALL_DATADIR}/twofold USE_SOURCE_PERMISSIONS
        REGEX "/r/(tests|[.]lintr|src/Makevars|src/.*[.]s?o)$" EXCLUDE)
