twofold_find_plain(lbfgs lbfgs.h lbfgs)
twofold_module(VECTORIZED USES steps/tally LINKS lbfgs PkgConfig::hwy)
