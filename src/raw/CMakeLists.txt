twofold_module(raw USES table)
