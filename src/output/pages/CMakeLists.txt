twofold_module(COLD USES base)
