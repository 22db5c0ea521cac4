twofold_module(COLD USES output/tables steps/lines steps/receipt steps/sequence)
