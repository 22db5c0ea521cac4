# A project of its own, because libFuzzer needs clang. `fuzz/run` builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(twofold_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
                  fmt libhwy libutf8proc libzstd uchardet zlib)
find_library(ICONV iconv)

# Unoptimized, since building takes longer than a short run.
add_compile_options(-gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

set(src ${PROJECT_SOURCE_DIR}/../src)
file(GLOB sources CONFIGURE_DEPENDS ${src}/core/scalar*.cc ${src}/core/schema_*.cc
     ${src}/formats/charset*.cc ${src}/formats/csv/*.cc)
foreach(name core/encoder core/word_table core/fail core/files core/json core/names core/text table/table_info
        formats/byte_source formats/compression formats/descriptor formats/encoding
        formats/footer formats/formula formats/guess_check formats/header formats/notation
        formats/row_check formats/row_evidence raw/column_match
        lines/cursor lines/line_parser lines/line_writer)
  list(APPEND sources ${src}/${name}.cc)
endforeach()
add_library(parsers STATIC ${sources})
# Compiled as one unit, these instantiate the JSON library once.
file(GLOB heavy ${src}/core/schema_*.cc ${src}/core/json.cc)
list(FILTER heavy EXCLUDE REGEX "schema_toml")
set_source_files_properties(${heavy} PROPERTIES UNITY_GROUP schema)
set_target_properties(parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(parsers PUBLIC ${src} ${src}/../include)
target_link_libraries(parsers PUBLIC PkgConfig::libraries $<$<BOOL:${ICONV}>:${ICONV}>)
target_precompile_headers(parsers PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
                          <optional> <set> <span> <vector> <fmt/format.h>)

foreach(name csv report scalar schema)
  add_executable(${name}_fuzz ${name}_fuzz.cc)
  target_link_libraries(${name}_fuzz PRIVATE parsers)
endforeach()
