twofold_module(USES steps/lines)

# Debian builds cpp-httplib as a library, and conda-forge ships the header alone.
find_path(httplib_INCLUDE httplib.h REQUIRED)
file(STRINGS ${httplib_INCLUDE}/httplib.h httplib_is_whole REGEX "^inline Server::Server" LIMIT_COUNT 1)
if(httplib_is_whole)
  target_include_directories(twofold_steps_serve SYSTEM PRIVATE ${httplib_INCLUDE})
else()
  pkg_check_modules(cpp_httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  target_link_libraries(twofold_steps_serve PRIVATE PkgConfig::cpp_httplib)
endif()
# The header is slow to optimize, and requests wait for the disk anyway.
set_source_files_properties(survey_server.cc PROPERTIES COMPILE_OPTIONS -O0
                                                        SKIP_PRECOMPILE_HEADERS ON)

# The program carries the survey page and the browser client, each as a string literal.
foreach(file client/twofold.js examples/survey/index.html examples/survey/survey.css
             examples/survey/survey.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  cmake_path(GET file FILENAME name)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
endforeach()
target_include_directories(twofold_steps_serve PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
