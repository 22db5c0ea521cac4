find_package(EXPAT REQUIRED)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET GLOBAL uchardet)
twofold_module(USES formats LINKS EXPAT::EXPAT PkgConfig::uchardet PkgConfig::utf8proc)
