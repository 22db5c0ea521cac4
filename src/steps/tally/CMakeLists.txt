twofold_module(USES steps/reports LINKS PkgConfig::hwy)
