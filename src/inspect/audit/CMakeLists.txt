twofold_module(USES output/pages privacy/boundary privacy/discovery)
