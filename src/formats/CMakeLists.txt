find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
twofold_module(USES schema WITHOUT typed/parquet_library.cc
               LINKS PkgConfig::hwy PkgConfig::utf8proc PkgConfig::zstd ${CMAKE_DL_LIBS})
target_link_libraries(twofold_formats PUBLIC Iconv::Iconv PkgConfig::sqlite ZLIB::ZLIB)
include(typed/libraries.cmake)
