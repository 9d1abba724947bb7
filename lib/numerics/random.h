/* Random streams, each named by a key. There is no global state, and no use of the environment.
 * Only raw integers come from GSL: its samplers call libm, whose last bit varies. */
#ifndef AT_NUMERICS_RANDOM_H
#define AT_NUMERICS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* A plain value: a copy repeats the stream from that point, and there is nothing to free. */
typedef struct {
    uint64_t key;
    unsigned long state[2][4]; /* of two GSL generators, each seeded with half of the key */
} at_random;

/* The stream for one purpose in one run of one experiment. Each seed gives another key. */
at_random at_random_stream(uint64_t seed, const char *experiment, uint64_t run,
                           const char *purpose);

/* A stream of its own for a named part, the same however far `parent` has been read. */
at_random at_random_fork(const at_random *parent, const char *name, uint64_t index);

uint32_t at_random_bits(at_random *random);

/* Fills bits[n] with what n calls of at_random_bits would give. */
void at_random_fill(at_random *random, size_t n, uint32_t *bits);

/* A whole number from `least` to `most` inclusive, each equally likely. */
int32_t at_random_between(at_random *random, int32_t least, int32_t most);

/* Uniform on [0, 1). */
float at_random_uniform(at_random *random);

/* Fills values[n] with independent normal numbers of mean 0 and standard deviation `sd`. */
void at_random_normals(at_random *random, size_t n, float sd, float *values);

/* Fills order[n] with 0 to n - 1 in a random order. */
void at_random_permutation(at_random *random, int32_t n, int32_t *order);

/* Folds `size` bytes into a running 64-bit hash. For keys and checksums, not for secrets. */
uint64_t at_hash(uint64_t hash, const void *bytes, size_t size);

#endif
