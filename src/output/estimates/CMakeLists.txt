twofold_module(COLD USES output/pages steps/receipt)
