twofold_module(USES output/pages output/tables)
