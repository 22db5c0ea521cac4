twofold_module(COLD USES language output/pages output/tables steps/receipt)
