twofold_module(restore USES model)
twofold_vectorize(restore)
