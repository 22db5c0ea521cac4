# Gives a target the project's warnings.
function(twofold_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         # It takes a source that is compiled in a group for a header.
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# twofold_module(NAME [USES module...] [LINKS library...] [WITHOUT file...])
#
# Makes the static library twofold_NAME from the current folder. Its include root holds a link to
# that folder alone, so `#include "raw/..."` compiles only in targets that declare the dependency.
function(twofold_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS;WITHOUT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  list(REMOVE_ITEM sources "" ${arg_WITHOUT})
  set(include_root ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  list(TRANSFORM arg_USES PREPEND twofold_)

  add_library(twofold_${name} STATIC ${sources})
  target_include_directories(twofold_${name} PUBLIC ${include_root} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(twofold_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  twofold_warnings(twofold_${name})
  # Highway compiles these files several times over, by including them.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} highway REGEX "foreach_target.h")
    if(highway)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Finds a library that ships neither a CMake package nor a pkg-config file, as the target `name`.
function(twofold_find_plain name header library)
  find_path(${name}_INCLUDE ${header} REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  add_library(${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                           INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE})
endfunction()

# For a module whose time goes into loops that -O2 leaves scalar.
function(twofold_vectorize name)
  target_compile_options(twofold_${name} PRIVATE $<$<CONFIG:Release>:-O3>)
endfunction()
