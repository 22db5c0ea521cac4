twofold_module(inspect USES raw)
