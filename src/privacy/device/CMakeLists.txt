twofold_module(USES privacy/boundary steps/lines)
