twofold_module(collect USES formats lines pages release)
