twofold_module(COLD USES language output/pages steps/receipt)
