twofold_module(COLD USES privacy/discovery)
