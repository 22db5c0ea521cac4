twofold_module(COLD USES output/pages output/tables)
