twofold_module(COLD USES language steps/collect)

# Beast is slow to optimize, and requests wait for the disk anyway.
set_source_files_properties(http_server.cc PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/survey/*.html
     ${PROJECT_SOURCE_DIR}/client/survey/*.css ${PROJECT_SOURCE_DIR}/client/survey/*.js)
twofold_embed(twofold_steps_serve page_files.inc ${files} ${PROJECT_SOURCE_DIR}/client/twofold.js)
