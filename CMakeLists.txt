cmake_minimum_required(VERSION 3.25)
project(twofold VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Publish tables of people under local differential privacy")

option(TWOFOLD_PYTHON "Build the Python package" OFF)
option(TWOFOLD_TESTS "Build the tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# Most of the time of a build, and of clang-tidy, goes into headers. Groups of files share them.
option(CMAKE_UNITY_BUILD "Compile the files of a target in groups" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
include(cmake/Modules.cmake)

# What `./dev build` builds.
add_custom_target(twofold_products)

file(GLOB module_files CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(file IN LISTS module_files)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(cli)
if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()
if(TWOFOLD_PYTHON)
  add_subdirectory(python)
endif()

if(TWOFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/cpp)
endif()
