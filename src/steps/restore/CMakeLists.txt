twofold_module(VECTORIZED USES steps/fit LINKS PkgConfig::hwy)
twofold_limit_highway(twofold_steps_restore)
