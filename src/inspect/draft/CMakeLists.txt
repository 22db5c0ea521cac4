twofold_module(COLD USES boundary/discovery)
