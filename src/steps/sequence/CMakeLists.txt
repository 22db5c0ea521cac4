twofold_module(VECTORIZED USES steps/restore)
