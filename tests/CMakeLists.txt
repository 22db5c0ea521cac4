find_package(GTest REQUIRED)

# One test program for each folder of src/.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cc)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE modules)
list(REMOVE_DUPLICATES modules)
foreach(module IN LISTS modules)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cc)
  add_executable(${module}_test ${sources})
  target_include_directories(${module}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${module}_test PRIVATE twofold_verbs twofold_privacy_device GTest::gtest_main)
  target_compile_options(${module}_test PRIVATE -O1)
  twofold_warnings(${module}_test)
  add_test(NAME ${module} COMMAND ${module}_test --gtest_brief=1)
  target_compile_definitions(${module}_test PRIVATE
                             TWOFOLD_HAS_PARQUET=$<TARGET_EXISTS:twofold_parquet>)
endforeach()
