twofold_module(COLD USES schema)

file(GLOB files CONFIGURE_DEPENDS *.toml)
twofold_embed(twofold_language languages.inc ${files})
