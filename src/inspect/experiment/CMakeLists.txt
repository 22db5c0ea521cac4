twofold_module(USES inspect/evaluate privacy/boundary steps/publish)
