twofold_module(VECTORIZED USES steps/fit LINKS PkgConfig::hwy)
