find_path(TOMLPLUSPLUS_INCLUDE toml++/toml.h REQUIRED)
twofold_module(USES files)
target_include_directories(twofold_schema SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE})
