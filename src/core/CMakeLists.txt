pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
twofold_module(core LINKS PkgConfig::sodium)
target_link_libraries(twofold_core PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(twofold_core PRIVATE TWOFOLD_VERSION="${PROJECT_VERSION}")
