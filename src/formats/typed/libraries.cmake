# The libraries that the readers and the writers of typed formats share.

pkg_check_modules(minizip REQUIRED IMPORTED_TARGET GLOBAL minizip)
twofold_find_plain(readstat readstat.h readstat)
# Debian's minizip.pc names the parent of the folder that holds its headers.
find_path(minizip_HEADERS unzip.h HINTS ${minizip_INCLUDE_DIRS} PATH_SUFFIXES minizip REQUIRED)
target_include_directories(twofold_formats SYSTEM PUBLIC ${minizip_HEADERS})
target_link_libraries(twofold_formats PUBLIC PkgConfig::minizip readstat)

# The standard library has time zones only from g++ 13 on.
pkg_check_modules(absl_time REQUIRED IMPORTED_TARGET GLOBAL absl_time)
target_link_libraries(twofold_formats PRIVATE PkgConfig::absl_time)
set_source_files_properties(typed/time_zone.cc PROPERTIES COMPILE_DEFINITIONS
                            TWOFOLD_ZONE_FOLDER="${absl_time_PREFIX}/share/zoneinfo")

# parquet_plugin.cc loads this library when it meets a Parquet file.
option(TWOFOLD_PARQUET "Read and write Parquet, if Apache Arrow is installed" ON)
if(TWOFOLD_PARQUET)
  pkg_check_modules(parquet QUIET IMPORTED_TARGET parquet>=19)
endif()
if(TWOFOLD_PARQUET AND parquet_FOUND)
  add_library(twofold_parquet MODULE typed/parquet_library.cc)
  target_include_directories(twofold_parquet PRIVATE ${PROJECT_BINARY_DIR}/modules/formats
                                                     ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(twofold_parquet PRIVATE PkgConfig::parquet)
  set_target_properties(twofold_parquet PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                   ${PROJECT_BINARY_DIR}/lib)
  twofold_warnings(twofold_parquet)
  add_dependencies(twofold_formats twofold_parquet)
  list(APPEND CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_BUILD_RPATH ${CMAKE_BUILD_RPATH} PARENT_SCOPE)
else()
  message(NOTICE "Building without Parquet, which needs Apache Arrow 19 or later.")
endif()
