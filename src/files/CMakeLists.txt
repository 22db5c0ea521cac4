twofold_module(USES base)
