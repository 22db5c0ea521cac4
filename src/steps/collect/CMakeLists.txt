twofold_module(USES steps/lines steps/tally)
