twofold_module(tree USES restore)
