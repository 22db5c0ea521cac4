# The workbench. Of the library it can include only the C entry and the plumbing for HTTP and files.

file(GLOB sources CONFIGURE_DEPENDS *.cc)
file(GLOB page CONFIGURE_DEPENDS page/*)
set(include_root ${PROJECT_BINARY_DIR}/modules/app)
file(MAKE_DIRECTORY ${include_root})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/app SYMBOLIC)

add_library(twofold_app STATIC ${sources})
target_include_directories(twofold_app PUBLIC ${include_root})
target_link_libraries(twofold_app PRIVATE twofold_files twofold_http PkgConfig::sodium
                                  INTERFACE $<LINK_ONLY:twofold_verbs>)
twofold_warnings(twofold_app)
twofold_optimize(twofold_app -O1 -O0)
twofold_embed(twofold_app page_files.inc ${page})
# A change to the page then compiles this small file alone.
set_source_files_properties(page_files.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
