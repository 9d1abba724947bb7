/* Every kernel, in terms of the vector that the including path has defined (numerics/paths.h). */
#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLL _Pragma("GCC unroll 16")

/* Sums keep this many partial totals, and products this many columns, on every path. */
enum { WIDTH = AT_PARTIALS, VECTORS = WIDTH / LANES };

typedef int32_t mask __attribute__((vector_size(4 * LANES)));
typedef uint32_t bits __attribute__((vector_size(4 * LANES)));
typedef float unaligned __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

/* `left` floats remain in the array, at least one. Lanes past its end read as zero. */
INLINE vec load(const float *from, size_t left)
{
    if (__builtin_expect(left >= LANES, 1))
        return *(const unaligned *)from;
    return load_part(from, left);
}

INLINE void store(float *to, size_t left, vec x)
{
    if (__builtin_expect(left >= LANES, 1))
        *(unaligned *)to = x;
    else
        store_part(to, left, x);
}

INLINE void add_to(float *to, size_t left, vec x)
{
    store(to, left, load(to, left) + x);
}

INLINE vec choose(mask condition, vec yes, vec no)
{
    return (vec)((condition & (mask)yes) | (~condition & (mask)no));
}

/* x, with `filler` in the lanes past the first `left`. */
INLINE vec padded(vec x, size_t left, float filler)
{
    static const float lanes[WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return left >= LANES ? x : choose(load(lanes, LANES) < (float)(int32_t)left, x, splat(filler));
}

INLINE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#include "numerics/simd/arrays.h"
#include "numerics/simd/elementary.h"
#include "numerics/simd/gates.h"
#include "numerics/simd/layers.h"
#include "numerics/simd/matmul.h"
#include "numerics/simd/online.h"
#include "numerics/simd/packed.h"
#include "numerics/simd/rows.h"

const at_kernels PATH = {
    .name = PATH_NAME,
    .matmul = matmul,
    .affine = affine,
    .exp = exp_array,
    .log = log_array,
    .tanh = tanh_array,
    .sigmoid = sigmoid_array,
    .line = line,
    .add_scaled = add_scaled,
    .add_product = add_product,
    .scale_rows = scale_rows,
    .sum = sum,
    .dot = dot,
    .max = max,
    .gru = gru,
    .gru_backward = gru_backward,
    .lstm = lstm,
    .lstm_backward = lstm_backward,
    .adam = adam,
    .relu = relu,
    .relu_backward = relu_backward,
    .gelu = gelu,
    .gelu_backward = gelu_backward,
    .activate = activate,
    .standardise = standardise,
    .standardise_backward = standardise_backward,
    .multiply_add = multiply_add,
    .softmax_columns = softmax_columns,
    .softmax_columns_backward = softmax_columns_backward,
    .online_softmax = online_softmax,
    .online_softmax_backward = online_softmax_backward,
    .pack = pack_all,
    .matmul_packed = matmul_packed,
    .combine = combine,
    .norm = norm,
    .norm_backward = norm_backward,
    .exp_total = exp_total,
    .additive_backward = additive_backward,
    .gelu_exact = gelu_exact,
    .gelu_exact_backward = gelu_exact_backward,
    .silu = silu,
    .silu_backward = silu_backward,
    .affine_packed = affine_packed,
    .add_dots = add_dots,
    .gates = gates,
    .gates_backward = gates_backward,
    .bias_rows = bias_rows,
    .exp_rows = exp_rows,
    .share_rows = share_rows,
    .exp_one = exp_one,
    .log_one = log_one,
};
