twofold_module(api USES formats release)
