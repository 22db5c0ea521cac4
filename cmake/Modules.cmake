# Gives a target the project's warnings.
function(twofold_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         # It takes a source that is compiled in a group for a header.
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Gives a target one level of optimization, such as -O2, in an optimized build, and -O0 or -O1 in a
# sanitizer's.
function(twofold_optimize target optimized sanitized)
  if(TWOFOLD_SANITIZER)
    target_compile_options(${target} PRIVATE ${sanitized})
    target_precompile_headers(${target} REUSE_FROM twofold_headers${sanitized})
  else()
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${optimized}>)
  endif()
endfunction()

# twofold_module([VECTORIZED | COLD] [USES folder...] [LINKS library...] [WITHOUT file...])
#
# Makes a static library from the current folder: twofold_steps_fit from src/steps/fit. Its include
# root holds a link to that folder alone, so `#include "input/..."` compiles only in targets that
# use `input`. VECTORIZED is for a module whose time goes into loops that -O2 leaves scalar.
# COLD is for one that takes little of a run's time, and compiles far sooner with less optimization.
function(twofold_module)
  cmake_parse_arguments(PARSE_ARGV 0 arg "VECTORIZED;COLD" "" "USES;LINKS;WITHOUT")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE / _ name ${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  list(REMOVE_ITEM sources "" ${arg_WITHOUT})
  set(include_root ${PROJECT_BINARY_DIR}/modules/${name})
  cmake_path(GET folder PARENT_PATH above)
  file(MAKE_DIRECTORY ${include_root}/${above})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${folder} SYMBOLIC)
  list(TRANSFORM arg_USES REPLACE / _)
  list(TRANSFORM arg_USES PREPEND twofold_)

  add_library(twofold_${name} STATIC ${sources})
  target_include_directories(twofold_${name} PUBLIC ${include_root} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(twofold_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  twofold_warnings(twofold_${name})
  if(arg_VECTORIZED)
    twofold_optimize(twofold_${name} -O3 -O1)
  elseif(arg_COLD)
    twofold_optimize(twofold_${name} -O1 -O0)
  else()
    twofold_optimize(twofold_${name} "" -O1)
  endif()
  set_property(GLOBAL APPEND PROPERTY twofold_modules twofold_${name})
  # Highway compiles these files once for each instruction set, by including them. On x86 those are
  # the baseline, AVX2 and the AVX-512 of Ice Lake and Zen 4. The kernels keep vectors in arrays,
  # which rules out the sets whose vectors have no fixed size.
  set(unused_targets "HWY_SSSE3|HWY_SSE4|HWY_AVX3|(HWY_AVX3_DL-1)")
  string(APPEND unused_targets "|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} highway REGEX "foreach_target.h")
    if(highway)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${unused_targets})")
    endif()
  endforeach()
endfunction()

# Has a target carry text files, as embedded/`name`: a list of EmbeddedFile{file name, text}.
function(twofold_embed target name)
  set(entries "")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    cmake_path(GET file FILENAME file_name)
    string(APPEND entries "EmbeddedFile{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name} CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Finds a library that ships neither a CMake package nor a pkg-config file, as the target `name`.
function(twofold_find_plain name header library)
  find_path(${name}_INCLUDE ${header} REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  add_library(${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                           INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE})
endfunction()

# The top folders of src/, in order. A module may use its own folder and earlier ones.
set(twofold_public_layers base files http schema formats language privacy steps output)
# These see true values. They come last, so none of the folders above can reach one.
set(twofold_raw_layers input boundary inspect verbs)

# Sets `result` to the place of a module's top folder in that order.
function(twofold_layer_of module result)
  get_target_property(folder ${module} SOURCE_DIR)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${folder})
  string(REGEX REPLACE "/.*" "" folder ${folder})
  set(layers ${twofold_public_layers} ${twofold_raw_layers})
  list(FIND layers ${folder} place)
  if(place EQUAL -1)
    message(FATAL_ERROR "src/${folder} has no place among the layers in cmake/Modules.cmake")
  endif()
  set(${result} ${place} PARENT_SCOPE)
endfunction()

# Stops the build if a module uses a later layer, or gets at headers by a path. That keeps imports
# pointing one way, and enforces the privacy boundary.
function(twofold_check_layers)
  get_property(modules GLOBAL PROPERTY twofold_modules)
  list(LENGTH twofold_public_layers first_raw)
  foreach(module IN LISTS modules)
    twofold_layer_of(${module} own)
    get_target_property(private ${module} LINK_LIBRARIES)
    get_target_property(public ${module} INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "twofold_[a-z0-9_]+" uses "${private};${public}")
    foreach(used IN LISTS uses)
      if(NOT used IN_LIST modules)
        continue()
      endif()
      twofold_layer_of(${used} other)
      if(own LESS first_raw AND other GREATER_EQUAL first_raw)
        message(FATAL_ERROR "${module} is after the privacy boundary, and may not use ${used}")
      elseif(own LESS other)
        message(FATAL_ERROR "${module} may not use ${used}, which is in a later layer")
      endif()
    endforeach()

    get_target_property(folder ${module} SOURCE_DIR)
    get_target_property(roots ${module} INCLUDE_DIRECTORIES)
    foreach(root IN LISTS roots)
      string(FIND "${root}" "${PROJECT_SOURCE_DIR}/src" start)
      if(start EQUAL 0)
        message(FATAL_ERROR "${module} may not get around the layers with the include path ${root}")
      endif()
    endforeach()
    file(GLOB_RECURSE files ${folder}/*.cc ${folder}/*.h)
    foreach(file IN LISTS files)
      file(STRINGS ${file} climbs REGEX "# *include *[\"<](/|[^\">]*[.][.]/)")
      if(climbs)
        message(FATAL_ERROR "${file} may not get around the layers by including a path")
      endif()
    endforeach()
  endforeach()
endfunction()
