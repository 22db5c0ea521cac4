twofold_module(COLD USES privacy/mechanism)
