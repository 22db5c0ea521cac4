twofold_module(COLD USES schema)
