# The builds of the presets `address` and `thread`, which CI makes from nothing.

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
  # Tracing each comparison would take most of the time of the tests, which share this build.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
endif()
# A precompiled header serves libraries and programs only if they agree on this.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

file(CONFIGURE OUTPUT headers.cc CONTENT "")
add_library(twofold_headers OBJECT ${PROJECT_BINARY_DIR}/headers.cc)
target_link_libraries(twofold_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_precompile_headers(twofold_headers PRIVATE <algorithm> <chrono> <filesystem> <functional>
                          <map> <memory> <mutex> <optional> <set> <span> <vector> <fmt/format.h>
                          <nlohmann/json.hpp>)

# The tests spend their time in a few modules. The others compile far sooner without optimization,
# and with shared headers.
function(twofold_optimize_sanitized target)
  set(busy base formats input inspect_audit privacy_random privacy_mechanism privacy_boundary
           steps_reports steps_tally steps_fit steps_restore)
  list(TRANSFORM busy PREPEND twofold_)
  if(target IN_LIST busy)
    target_compile_options(${target} PRIVATE -O1)
  else()
    target_precompile_headers(${target} REUSE_FROM twofold_headers)
  endif()
endfunction()
