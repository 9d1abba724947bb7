#include "numerics/kernel.h"

#include <math.h>
#include <string.h>

#include "numerics/paths.h"

const at_kernels *at_kernel = &at_kernels_portable;

const at_kernels *at_kernel_path(size_t index)
{
    const at_kernels *paths[3];
    size_t count = 0;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        paths[count++] = &at_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        paths[count++] = &at_kernels_avx2;
#elif defined(__aarch64__)
    paths[count++] = &at_kernels_neon;
#endif
    paths[count++] = &at_kernels_portable;
    return index < count ? paths[index] : NULL;
}

__attribute__((constructor)) static void choose_fastest(void)
{
    at_kernel = at_kernel_path(0);
}

bool at_kernel_choose(const char *name)
{
    const at_kernels *path;
    for (size_t i = 0; (path = at_kernel_path(i)) != NULL; i++)
        if (strcmp(path->name, name) == 0) {
            at_kernel = path;
            return true;
        }
    return false;
}

float at_expf(float x)
{
    return at_kernel->exp_one(x);
}

float at_logf(float x)
{
    return at_kernel->log_one(x);
}

/* Subtracting the top score changes no weight, and keeps exp from overflowing. */
float at_softmax_row(size_t n, const float *scores, float *weights)
{
    const float top = at_kernel->max(n, scores);
    const float shift = top == -INFINITY ? 0 : top;
    const float total = at_kernel->exp_total(n, shift, scores, weights);
    if (total != 0)
        at_kernel->line(n, 1 / total, 0, weights, weights);
    return shift + at_logf(total);
}
