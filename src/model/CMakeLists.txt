twofold_find_plain(lbfgs lbfgs.h lbfgs)
twofold_module(model USES tally LINKS lbfgs)
# Vectors cross no call in lanes.h, so the warning about passing them does not apply.
target_compile_options(twofold_model PUBLIC -Wno-psabi)
