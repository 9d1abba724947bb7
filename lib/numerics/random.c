#include "numerics/random.h"

#define HAVE_INLINE /* GSL then puts gsl_rng_get in line */
#include <gsl/gsl_rng.h>
#include <math.h>
#include <string.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). It is one to one. */
static uint64_t scramble(uint64_t x)
{
    x += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

uint64_t at_hash(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    hash = scramble(hash) ^ size;
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = start; i < size && i < start + 8; i++)
            word = word << 8 | byte[i];
        hash = scramble(hash) ^ word;
    }
    return scramble(hash);
}

/* A GSL generator takes 32 bits of seed, so a stream is the sum of two. */
static gsl_rng generator(at_random *random, size_t half)
{
    return (gsl_rng){half == 0 ? gsl_rng_taus2 : gsl_rng_taus113, random->state[half]};
}

at_random at_random_fork(const at_random *parent, const char *name, uint64_t index)
{
    at_random random = {.key = scramble(at_hash(parent->key, name, strlen(name)) ^ index)};
    for (size_t half = 0; half < 2; half++) {
        const gsl_rng part = generator(&random, half);
        AT_REQUIRE(gsl_rng_size(&part) <= sizeof random.state[half]);
        gsl_rng_set(&part, (uint32_t)(random.key >> (32 * half)));
    }
    return random;
}

at_random at_random_stream(uint64_t seed, const char *experiment, uint64_t run, const char *purpose)
{
    const at_random family = {.key = at_hash(seed, experiment, strlen(experiment))};
    return at_random_fork(&family, purpose, run);
}

void at_random_fill(at_random *random, size_t n, uint32_t *bits)
{
    const gsl_rng first = generator(random, 0), second = generator(random, 1);
    for (size_t i = 0; i < n; i++)
        bits[i] = (uint32_t)(gsl_rng_get(&first) + gsl_rng_get(&second));
}

uint32_t at_random_bits(at_random *random)
{
    uint32_t bits;
    at_random_fill(random, 1, &bits);
    return bits;
}

int32_t at_random_between(at_random *random, int32_t least, int32_t most)
{
    AT_REQUIRE(0 <= least && least <= most);
    const uint32_t count = (uint32_t)(most - least) + 1, share = UINT32_MAX / count;
    uint32_t choice;
    do
        choice = at_random_bits(random) / share;
    while (choice >= count);
    return least + (int32_t)choice;
}

float at_random_uniform(at_random *random)
{
    return (float)(at_random_bits(random) >> 8) * 0x1p-24f;
}

/* Marsaglia and Bray 1964: a point (x, y) in the unit disc gives two normal numbers.
 * The points are drawn some at a time, so that their logarithms are taken together. */
void at_random_normals(at_random *random, size_t n, float sd, float *values)
{
    enum { MOST = 64 };
    float points[2 * MOST], squares[MOST], logs[MOST];
    for (size_t done = 0; done < n; done += 2 * (size_t)MOST) {
        const size_t count = n - done < 2 * (size_t)MOST ? n - done : 2 * (size_t)MOST;
        size_t found = 0;
        while (2 * found < count) {
            const float x = points[2 * found] = 2 * at_random_uniform(random) - 1;
            const float y = points[2 * found + 1] = 2 * at_random_uniform(random) - 1;
            const float square = squares[found] = x * x + y * y;
            found += square < 1 && square != 0;
        }
        at_kernel->log(found, squares, logs);
        for (size_t i = 0; i < count; i++)
            values[done + i] = sd * sqrtf(-2 * logs[i / 2] / squares[i / 2]) * points[i];
    }
}

void at_random_permutation(at_random *random, int32_t n, int32_t *order)
{
    for (int32_t i = 0; i < n; i++) {
        const int32_t j = at_random_between(random, 0, i);
        order[i] = j == i ? i : order[j];
        order[j] = i;
    }
}
