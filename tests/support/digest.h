/* A hash of what each kernel computes, on awkward lengths and special values.
 * It needs no library, so it can be cross-compiled. Every NaN counts as the same value. */
#ifndef AT_TESTS_DIGEST_H
#define AT_TESTS_DIGEST_H

#include "numerics/kernel.h"

enum { DIGEST_KERNELS = 50 };
extern const char *const digest_names[DIGEST_KERNELS];

/* Whole buffers are hashed, so a write past the end of an array changes the result. */
void digest_kernels(const at_kernels *path, uint64_t hashes[DIGEST_KERNELS]);

#endif
