# Copy this folder to start a project of your own. See docs/library.md.
cmake_minimum_required(VERSION 3.25)
project(twofold_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(twofold 2.0 REQUIRED)
endif()

add_executable(release_table release_table.cc)
target_link_libraries(release_table PRIVATE twofold::twofold)

add_executable(randomize_person randomize_person.cc)
target_link_libraries(randomize_person PRIVATE twofold::device)
