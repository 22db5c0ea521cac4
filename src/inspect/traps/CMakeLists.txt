twofold_module(COLD USES inspect/draft boundary/protect)
