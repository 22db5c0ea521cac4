twofold_module(USES output/pages boundary/protect boundary/discovery)
