twofold_module(USES steps/fit)
