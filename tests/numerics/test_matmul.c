/* The matrix product on every path, against GSL's BLAS. */
#include "support/check.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <stdlib.h>

#include "numerics/kernel.h"

enum { GUARD = 17, FORMS = 8 };

typedef struct {
    size_t m, n, k;
    bool transpose_a, transpose_b, add;
} problem;

static problem in_form(size_t m, size_t n, size_t k, int form)
{
    return (problem){m, n, k, form & 1, form & 2, form & 4};
}

/* `count` numbers in [-1, 1), with GUARD NaNs on either side. They spoil any sum that reads them.
 */
static float *guarded(size_t count, at_random *random)
{
    float *block = at_allocate(GUARD + count + GUARD, sizeof *block);
    for (size_t i = 0; i < GUARD + count + GUARD; i++)
        block[i] = i < GUARD || i >= GUARD + count ? NAN : 2 * at_random_uniform(random) - 1;
    return block + GUARD;
}

static double *widened(const float *x, size_t count)
{
    double *wide = at_allocate(count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = x[i];
    return wide;
}

static double *by_blas(problem p, const float *a, const float *b, const float *c)
{
    double *wide_a = widened(a, p.m * p.k), *wide_b = widened(b, p.k * p.n);
    double *wide_c = widened(c, p.m * p.n);
    const int m = (int)p.m, n = (int)p.n, k = (int)p.k, least_k = k > 0 ? k : 1;
    if (m > 0 && n > 0)
        cblas_dgemm(CblasRowMajor, p.transpose_a ? CblasTrans : CblasNoTrans,
                    p.transpose_b ? CblasTrans : CblasNoTrans, m, n, k, 1, wide_a,
                    p.transpose_a ? m : least_k, wide_b, p.transpose_b ? least_k : n, p.add, wide_c,
                    n);
    free(wide_a);
    free(wide_b);
    return wide_c;
}

static void check(problem p, at_random *random)
{
    const size_t size = p.m * p.n;
    float *a = guarded(p.m * p.k, random), *b = guarded(p.k * p.n, random);
    float *before = guarded(size, random), *c = guarded(size, random);
    double *expected = by_blas(p, a, b, before);

    const at_kernels *path;
    for (size_t index = 0; (path = at_kernel_path(index)) != NULL; index++) {
        for (size_t i = 0; i < size; i++)
            c[i] = p.add ? before[i] : NAN;
        for (size_t i = 0; i < GUARD; i++)
            (c - GUARD)[i] = c[size + i] = -0.0f; /* even adding zero would show */
        path->matmul(p.m, p.n, p.k, p.transpose_a ? at_transposed(a, p.m) : at_stored(a, p.k),
                     p.transpose_b ? at_transposed(b, p.k) : at_stored(b, p.n), c, p.add);
        for (size_t i = 0; i < size; i++)
            if (!(fabs(c[i] - expected[i]) <= 2 * FLT_EPSILON * (double)p.k))
                fail_msg("%s, %zu by %zu by %zu, form %d%d%d: entry %zu is %g, not %g", path->name,
                         p.m, p.n, p.k, p.transpose_a, p.transpose_b, p.add, i, c[i], expected[i]);
        for (size_t i = 0; i < GUARD; i++) {
            assert_same_floats(c - GUARD + i, &(float){-0.0f}, 1);
            assert_same_floats(c + size + i, &(float){-0.0f}, 1);
        }
    }
    free(a - GUARD);
    free(b - GUARD);
    free(before - GUARD);
    free(c - GUARD);
    free(expected);
}

TEST(small_shapes_match_blas)
{
    static const size_t columns[] = {0, 1, 3, 4, 7, 8, 9, 12, 15, 16, 17, 24, 32, 33};
    static const size_t depths[] = {0, 1, 2, 5, 8, 19};
    at_random random = test_stream("small");
    for (size_t m = 0; m <= 15; m++)
        for (size_t n = 0; n < AT_COUNT(columns); n++)
            for (size_t k = 0; k < AT_COUNT(depths); k++)
                for (int form = 0; form < FORMS; form++)
                    check(in_form(m, columns[n], depths[k], form), &random);
}

TEST(shapes_across_the_edges_of_blocks_match_blas)
{
    static const size_t shapes[][3] = {
        {479, 17, 9}, {480, 16, 8},  {481, 23, 3},   {241, 8, 5},    {967, 5, 2},   {7, 17, 255},
        {6, 16, 256}, {5, 24, 257},  {1, 1, 1031},   {8, 40, 515},   {2, 1029, 9},  {1, 4099, 1},
        {1031, 1, 4}, {32, 192, 64}, {197, 19, 261}, {18, 400, 130}, {50, 112, 129}};
    at_random random = test_stream("large");
    for (size_t s = 0; s < AT_COUNT(shapes); s++)
        for (int form = 0; form < FORMS; form++)
            check(in_form(shapes[s][0], shapes[s][1], shapes[s][2], form), &random);
}

/* This is what makes the bits independent of the blocking. The views skip rows and columns. */
TEST(each_entry_is_a_chain_of_fused_multiply_adds_in_rising_order)
{
    enum { M = 9, N = 21, K = 530 };
    at_random random = test_stream("order");
    float *a = guarded(M * 2 * K, &random), *b = guarded(K * 3 * N, &random), c[M * N];
    const at_kernels *path;
    for (size_t index = 0; (path = at_kernel_path(index)) != NULL; index++) {
        path->matmul(M, N, K, (at_view){a, 2 * K, 2}, (at_view){b, 3 * N, 2}, c, false);
        for (size_t i = 0; i < M; i++)
            for (size_t j = 0; j < N; j++) {
                float total = 0;
                for (size_t p = 0; p < K; p++)
                    total = fmaf(a[i * 2 * K + p * 2], b[p * 3 * N + j * 2], total);
                assert_same_floats(&c[i * N + j], &total, 1);
            }
    }
    free(a - GUARD);
    free(b - GUARD);
}

TEST(starting_from_a_bias_is_adding_to_copies_of_it)
{
    static const size_t shapes[][3] = {{1, 1, 0}, {8, 16, 3}, {7, 23, 0}, {199, 37, 259}};
    at_random random = test_stream("bias");
    for (size_t s = 0; s < AT_COUNT(shapes); s++) {
        const size_t m = shapes[s][0], n = shapes[s][1], k = shapes[s][2];
        float *a = guarded(m * k, &random), *b = guarded(k * n, &random);
        float *bias = guarded(n, &random), *expected = guarded(m * n, &random);
        for (size_t i = 0; i < m * n; i++)
            expected[i] = bias[i % n];
        at_kernel->matmul(m, n, k, at_stored(a, k), at_stored(b, n), expected, true);

        const at_kernels *path;
        for (size_t index = 0; (path = at_kernel_path(index)) != NULL; index++) {
            float *c = guarded(m * n, &random);
            path->affine(m, n, k, at_stored(a, k), at_stored(b, n), bias, c);
            assert_same_floats(c, expected, m * n);
            free(c - GUARD);
        }
        free(a - GUARD);
        free(b - GUARD);
        free(bias - GUARD);
        free(expected - GUARD);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_shapes_match_blas),
        cmocka_unit_test(shapes_across_the_edges_of_blocks_match_blas),
        cmocka_unit_test(each_entry_is_a_chain_of_fused_multiply_adds_in_rising_order),
        cmocka_unit_test(starting_from_a_bias_is_adding_to_copies_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
