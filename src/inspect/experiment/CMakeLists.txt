twofold_module(COLD USES inspect/evaluate privacy/boundary steps/publish)
