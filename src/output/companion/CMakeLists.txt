twofold_module(USES output/pages steps/tally)
