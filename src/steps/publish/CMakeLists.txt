twofold_module(USES output/tables steps/lines steps/receipt steps/restore)
