twofold_module(api USES formats linked release)
