twofold_module(COLD USES input)
