twofold_module(USES inspect/draft privacy/boundary)
