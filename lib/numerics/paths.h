/* The kernel paths. Each path_*.c defines a vector and a few operations on it, and then
 * includes simd/kernels.h, which writes every kernel in those terms:
 *
 *   LANES, vec        the number of floats in a vector, and its type
 *   ABREAST           how many panels of a matrix product the registers can hold side by side
 *   SQUARE            the side of the square that `transpose` moves
 *   TARGET            the attribute that lets a function use the path's instructions
 *   PATH, PATH_NAME   the table to define, and its name
 *   splat, fused, root, load_part, store_part, transpose, and with 16 lanes transpose_two */
#ifndef AT_NUMERICS_PATHS_H
#define AT_NUMERICS_PATHS_H

#include "numerics/kernel.h"

#if defined(__FAST_MATH__) || (defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2)
#error "identical bits need IEEE single precision: build without -ffast-math or x87 arithmetic"
#endif

extern const at_kernels at_kernels_portable, at_kernels_avx2, at_kernels_avx512, at_kernels_neon;

#endif
