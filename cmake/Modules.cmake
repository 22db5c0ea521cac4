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
  # Highway compiles these files several times over, by including them.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} highway REGEX "foreach_target.h")
    if(highway)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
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

# Has Highway compile a target's kernels for AVX-512, AVX2 and the baseline only. Floating-point code
# gains nothing from the instruction sets between and beyond, and each one takes time to compile.
function(twofold_limit_highway target)
  target_compile_definitions(${target} PRIVATE
                             "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|(HWY_AVX3-1))")
endfunction()

# Enforces the rule of the privacy boundary: only the modules named here may see true values. No
# other module may link one of them, or get at their headers by a path.
function(twofold_check_boundary)
  set(raw_side "twofold_(input|inspect_[a-z]+|privacy_boundary|privacy_device|privacy_discovery|verbs)")
  get_property(modules GLOBAL PROPERTY twofold_modules)
  list(FILTER modules EXCLUDE REGEX "^${raw_side}$")
  foreach(module IN LISTS modules)
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES INCLUDE_DIRECTORIES)
      get_target_property(uses ${module} ${property})
      if(uses MATCHES "${raw_side}" OR "${PROJECT_SOURCE_DIR}/src" IN_LIST uses)
        message(FATAL_ERROR "${module} is after the privacy boundary, and may not use the raw side")
      endif()
    endforeach()
    get_target_property(folder ${module} SOURCE_DIR)
    file(GLOB_RECURSE files ${folder}/*.cc ${folder}/*.h)
    foreach(file IN LISTS files)
      file(STRINGS ${file} climbs REGEX "# *include *[\"<](/|[^\">]*[.][.]/)")
      if(climbs)
        message(FATAL_ERROR "${file} is after the privacy boundary, and may not include by a path")
      endif()
    endforeach()
  endforeach()
endfunction()
