twofold_module(USES output/pages steps/receipt)
