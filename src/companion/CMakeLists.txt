twofold_module(companion USES pages tally)
