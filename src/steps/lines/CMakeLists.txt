twofold_module(USES steps/reports)
