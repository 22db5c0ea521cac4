twofold_module(COLD USES formats output/pages)
