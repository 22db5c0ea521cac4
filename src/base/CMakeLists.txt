pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
twofold_module(LINKS PkgConfig::utf8proc)
target_link_libraries(twofold_base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(twofold_base PRIVATE TWOFOLD_VERSION="${PROJECT_VERSION}")
