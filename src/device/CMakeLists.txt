twofold_module(device USES lines randomize)
