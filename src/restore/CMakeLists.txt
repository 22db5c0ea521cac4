twofold_module(restore USES model)
