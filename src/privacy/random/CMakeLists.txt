pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
twofold_module(USES files LINKS PkgConfig::sodium)
