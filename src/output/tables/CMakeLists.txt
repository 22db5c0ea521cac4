twofold_module(USES formats)
