twofold_module(COLD USES steps/fit)
