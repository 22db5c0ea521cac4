twofold_module(USES input privacy/mechanism steps/domains)
