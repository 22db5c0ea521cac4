twofold_module(COLD USES steps/collect)

# Beast is slow to optimize, and requests wait for the disk anyway.
set_source_files_properties(http_server.cc PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# The program carries the survey page and the browser client, as a list of names and texts.
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/survey/*.html
     ${PROJECT_SOURCE_DIR}/examples/survey/*.css ${PROJECT_SOURCE_DIR}/examples/survey/*.js)
set(entries "")
foreach(file ${files} ${PROJECT_SOURCE_DIR}/client/twofold.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  cmake_path(GET file FILENAME name)
  string(APPEND entries "PageFile{\"/${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/page_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(twofold_steps_serve PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
