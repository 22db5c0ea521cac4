twofold_module(release USES inspect randomize restore)
twofold_vectorize(release)
