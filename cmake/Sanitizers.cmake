# The builds of the presets `address` and `thread`. CI makes both from nothing, and compiling takes
# longer than running, so only the numeric modules are optimized and all share precompiled headers.

if(TWOFOLD_SANITIZER STREQUAL address)
  set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(TWOFOLD_SANITIZER STREQUAL thread)
  set(sanitize -fsanitize=thread)
  # Which instructions a kernel uses has no bearing on races.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
else()
  message(FATAL_ERROR "TWOFOLD_SANITIZER must be address or thread")
endif()
add_compile_options(${sanitize} -fno-omit-frame-pointer)
add_link_options(${sanitize})
if(TWOFOLD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
# A precompiled header serves libraries and programs only if they agree on this.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

set(twofold_plain_options -O0)
# Tracing each comparison for the fuzzers would take most of the time of a numeric loop.
set(twofold_numeric_options -O1 $<$<BOOL:${TWOFOLD_FUZZERS}>:-fno-sanitize-coverage=trace-cmp>)
file(CONFIGURE OUTPUT headers.cc CONTENT "")
foreach(kind plain numeric)
  add_library(twofold_${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/headers.cc)
  target_compile_options(twofold_${kind}_headers PRIVATE ${twofold_${kind}_options})
  target_link_libraries(twofold_${kind}_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(twofold_${kind}_headers PRIVATE <algorithm> <chrono> <filesystem>
                            <functional> <map> <memory> <mutex> <optional> <set> <span> <vector>
                            <fmt/format.h> <nlohmann/json.hpp>)
endforeach()
