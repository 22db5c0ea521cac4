twofold_module(COLD USES inspect/evaluate boundary/protect steps/publish)
