twofold_module(table USES core)
