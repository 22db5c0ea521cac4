find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET GLOBAL uchardet)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
twofold_module(formats USES raw table
               LINKS Iconv::Iconv PkgConfig::hwy PkgConfig::uchardet PkgConfig::utf8proc
                     PkgConfig::zstd ZLIB::ZLIB
               WITHOUT typed/parquet_library.cc)
include(typed/libraries.cmake)
