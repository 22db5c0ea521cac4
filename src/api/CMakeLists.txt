twofold_module(api USES companion formats linked release)
