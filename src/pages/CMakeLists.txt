twofold_module(pages USES core)
