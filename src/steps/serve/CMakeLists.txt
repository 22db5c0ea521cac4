twofold_module(COLD USES http language steps/collect)

file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/survey/*.html
     ${PROJECT_SOURCE_DIR}/client/survey/*.css ${PROJECT_SOURCE_DIR}/client/survey/*.js)
twofold_embed(twofold_steps_serve page_files.inc ${files} ${PROJECT_SOURCE_DIR}/client/twofold.js)
