twofold_module(USES formats privacy/random)
