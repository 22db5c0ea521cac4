twofold_module(COLD USES steps/lines steps/tally)
