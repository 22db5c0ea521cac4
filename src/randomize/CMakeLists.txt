twofold_module(randomize USES raw plan)
