#pragma once

// A function marked TWOFOLD_VECTORIZED is compiled, with all that it calls, for several
// instruction sets, and the loader picks the best. It must not throw or allocate: with GCC 12 an
// exception that leaves it ends the program. The loader picks before ThreadSanitizer has started,
// so under that there is only one version.

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define TWOFOLD_VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define TWOFOLD_VECTORIZED
#endif
