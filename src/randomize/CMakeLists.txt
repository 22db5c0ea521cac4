twofold_module(randomize USES raw plan)
twofold_vectorize(randomize)
