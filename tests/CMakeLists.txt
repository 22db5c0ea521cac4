find_package(GTest REQUIRED)

# One test program for each folder.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cc)
if(TWOFOLD_SANITIZER STREQUAL thread)
  # The tests that start threads.
  file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} threads/*_test.cc)
  list(APPEND test_files base/pipeline_test.cc input/typed_files_test.cc inspect/audit_test.cc
                         inspect/draft_test.cc)
endif()
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE modules)
list(REMOVE_DUPLICATES modules)
get_property(libraries GLOBAL PROPERTY twofold_modules)
foreach(module IN LISTS modules)
  set(sources ${test_files})
  list(FILTER sources INCLUDE REGEX "^${module}/")
  add_executable(${module}_test ${sources})
  target_include_directories(${module}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${module}_test PRIVATE ${libraries} GTest::gtest_main)
  twofold_optimize(${module}_test -O1 -O1)
  twofold_warnings(${module}_test)
  add_test(NAME ${module} COMMAND ${module}_test --gtest_brief=1)
  set_tests_properties(${module} PROPERTIES TIMEOUT 1200)
  target_compile_definitions(${module}_test PRIVATE
                             TWOFOLD_HAS_PARQUET=$<TARGET_EXISTS:twofold_parquet>)
endforeach()
if(TEST steps)
  # The longest test starts first, so that it does not run alone at the end.
  set_tests_properties(steps PROPERTIES COST 1)
endif()
