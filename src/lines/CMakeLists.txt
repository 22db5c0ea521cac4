twofold_module(lines USES plan)
