/* Plain loops that the compiler turns into vector code. */
#pragma once

/* Floats in the widest vector. */
enum { LANES = 16 };

/* Compiles a function, with all that it calls, for each width of vector; the loader picks one. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define VECTORISED
#endif
