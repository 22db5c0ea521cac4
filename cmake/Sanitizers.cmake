# The builds of the presets `address` and `thread`, which CI makes from nothing. Targets with the
# same level of optimization therefore share precompiled headers.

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
foreach(level -O0 -O1)
  set(target twofold_headers${level})
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/headers.cc)
  target_compile_options(${target} PRIVATE ${level})
  target_link_libraries(${target} PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(${target} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/common_headers.h)
endforeach()
