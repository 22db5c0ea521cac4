twofold_module(USES privacy/mechanism)
