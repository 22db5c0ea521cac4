twofold_module(COLD USES boundary/protect steps/lines)
