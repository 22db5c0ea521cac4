twofold_module(COLD USES privacy/boundary steps/lines)
