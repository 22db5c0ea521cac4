twofold_find_plain(lbfgs lbfgs.h lbfgs)
find_path(BOOST_ALIGN_INCLUDE boost/align/aligned_allocator.hpp REQUIRED)
twofold_module(model USES tally LINKS lbfgs)
target_include_directories(twofold_model SYSTEM PUBLIC ${BOOST_ALIGN_INCLUDE})
# Vectors cross no call in lanes.h, so the warning about passing them does not apply.
target_compile_options(twofold_model PUBLIC -Wno-psabi)
twofold_vectorize(model)
