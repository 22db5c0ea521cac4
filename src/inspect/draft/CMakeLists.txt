twofold_module(USES input)
