find_package(hwy CONFIG REQUIRED)
twofold_module(tally USES plan LINKS hwy::hwy)
