twofold_module(COLD USES output/pages privacy/boundary)
