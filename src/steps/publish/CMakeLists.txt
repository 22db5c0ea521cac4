twofold_module(COLD USES steps/lines steps/receipt steps/sequence)
