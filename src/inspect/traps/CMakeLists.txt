twofold_module(COLD USES inspect/draft privacy/boundary)
