twofold_module(release USES inspect randomize restore)
