/* The transformer's activations, norms and weights. Part of simd/kernels.h. */

/* 0 where x < 0, and elsewhere x itself, even -0. For aarch64, clang 14 compiles the plain form to
 * an instruction that turns -0 into 0, so there the same test is spelt another way. */
INLINE vec rectified(vec x)
{
#if defined(__aarch64__)
    return choose(x <= -0x1p-149f, splat(0), x);
#else
    return larger(splat(0), x);
#endif
}

static TARGET void relu(size_t n, const float *x, float *y)
{
    EACH_VECTOR(store(y + i, left, rectified(load(x + i, left))));
}

static TARGET void relu_backward(size_t n, const float *x, const float *dy, float *dx)
{
    EACH_VECTOR(add_to(dx + i, left, choose(load(x + i, left) > 0, load(dy + i, left), splat(0))));
}

/* Since 1 + tanh(u) = 2 sigmoid(2u), GELU's tanh form is x sigmoid(a x + b x^3). */
#define GELU_A 1.59576912f   /* 2 sqrt(2 / pi) */
#define GELU_B 0.0713548163f /* 0.044715 a */

INLINE vec gelu_inner(vec x)
{
    return x * fused(x * x, splat(GELU_B), splat(GELU_A));
}

INLINE vec gelu_gate(vec x)
{
    return sigmoid_of(gelu_inner(x));
}

INLINE vec gelu_slope(vec x, vec gate)
{
    const vec inner = fused(x * x, splat(3 * GELU_B), splat(GELU_A));
    return fused(x * gate * (1 - gate), inner, gate);
}

/* Phi, the normal distribution function, to 1e-7 (Abramowitz and Stegun 1964, formula 7.1.26). */
INLINE vec normal_below(vec x)
{
    const vec size = (vec)((bits)x & 0x7FFFFFFFu);
    const vec t = 1 / fused(size, splat(0.3275911f * 0.70710678f), splat(1));
    vec series = fused(t, splat(1.061405429f), splat(-1.453152027f));
    series = fused(t, series, splat(1.421413741f));
    series = fused(t, series, splat(-0.284496736f));
    series = fused(t, series, splat(0.254829592f));
    const vec tail = 0.5f * t * series * exp_of(-0.5f * x * x);
    return choose(x < 0, tail, 1 - tail);
}

INLINE vec gelu_exact_slope(vec x, vec gate)
{
    return fused(x, 0.39894228f * exp_of(-0.5f * x * x), gate); /* 1 / sqrt(2 pi) */
}

INLINE vec silu_slope(vec x, vec gate)
{
    return fused(x * gate, 1 - gate, gate);
}

/* An activation that is x times a gate, and its backward pass. */
#define GATED_ACTIVATION(name, gate, slope)                                                        \
    static TARGET void name(size_t n, const float *x, float *y)                                    \
    {                                                                                              \
        EACH_VECTOR(store(y + i, left, load(x + i, left) * gate(load(x + i, left))));              \
    }                                                                                              \
    static TARGET void name##_backward(size_t n, const float *x, const float *dy, float *dx)       \
    {                                                                                              \
        EACH_VECTOR(                                                                               \
            add_to(dx + i, left,                                                                   \
                   load(dy + i, left) * slope(load(x + i, left), gate(load(x + i, left)))));       \
    }

GATED_ACTIVATION(gelu, gelu_gate, gelu_slope)
GATED_ACTIVATION(gelu_exact, normal_below, gelu_exact_slope)
GATED_ACTIVATION(silu, sigmoid_of, silu_slope)

/* For the GELU, `slope` comes in holding the exponential within the gate. */
INLINE void activate_lanes(size_t left, bool smooth, const float *from, float *y, float *slope)
{
    const vec x = load(from, left);
    const vec gate = smooth ? 1 / (1 + load(slope, left)) : choose(x > 0, splat(1), splat(0));
    store(y, left, smooth ? x * gate : rectified(x));
    store(slope, left, smooth ? gelu_slope(x, gate) : gate);
}

INLINE void gelu_exponentials(size_t n, const float *x, float *y)
{
    EACH_VECTOR(store(y + i, left, exp_of(-gelu_inner(load(x + i, left)))));
}

INLINE void activate_piece(size_t n, bool smooth, const float *x, float *y, float *slope)
{
    EACH_VECTOR(activate_lanes(left, smooth, x + i, y + i, slope + i));
}

/* In two passes over each piece, since one would be a longer chain than the processor overlaps. */
static TARGET void activate(size_t n, bool smooth, const float *x, float *y, float *slope)
{
    enum { PIECE = 256 };
    for (size_t i = 0; i < n; i += PIECE) {
        const size_t count = smaller(PIECE, n - i);
        if (smooth)
            gelu_exponentials(count, x + i, slope + i);
        activate_piece(count, smooth, x + i, y + i, slope + i);
    }
}

static TARGET float standardise(size_t n, bool centred, float epsilon, const float *x, float *z)
{
    line(n, 1, centred ? -sum(n, x) / (float)n : 0, x, z);
    const float factor = 1 / sqrtf(dot(n, z, z) / (float)n + epsilon);
    line(n, factor, 0, z, z);
    return factor;
}

/* dx = factor (dz - mean(dz) - z mean(z dz)), without mean(dz) if x was not centred. */
static TARGET void standardise_backward(size_t n, bool centred, float factor, const float *z,
                                        const float *dz, float *dx)
{
    const float mean = centred ? sum(n, dz) / (float)n : 0, along = dot(n, z, dz) / (float)n;
    EACH_VECTOR(add_to(
        dx + i, left, factor * fused(load(z + i, left), splat(-along), load(dz + i, left) - mean)));
}

static TARGET void multiply_add(size_t n, const float *a, const float *b, const float *c, float *y)
{
    EACH_VECTOR(store(y + i, left, fused(load(a + i, left), load(b + i, left), load(c + i, left))));
}

/* Each step is taken for a few rows before the next, since one row alone is a chain of waits. */
enum { NORM_ROWS = 8 };

static TARGET __attribute__((flatten)) void norm(size_t rows, size_t n, bool centred, float epsilon,
                                                 at_norm_arrays value, float *factors, float *z)
{
    for (size_t first = 0; first < rows; first += NORM_ROWS) {
        const size_t end = smaller(rows, first + NORM_ROWS);
        for (size_t r = first; r < end; r++)
            factors[r] = centred ? -sum(n, value.x + r * n) / (float)n : 0;
        for (size_t r = first; r < end; r++)
            line(n, 1, factors[r], value.x + r * n, z + r * n);
        for (size_t r = first; r < end; r++)
            factors[r] = 1 / sqrtf(dot(n, z + r * n, z + r * n) / (float)n + epsilon);
        for (size_t r = first; r < end; r++) {
            line(n, factors[r], 0, z + r * n, z + r * n);
            multiply_add(n, z + r * n, value.gain, value.bias, value.y + r * n);
        }
    }
}

/* With dz = gain dy, adds the next WIDTH terms of sum(dz) and of dot(z, dz), or those `left`. */
INLINE void add_norm_terms(vec *sums, vec *dots, const float *dy, const float *gain, const float *z,
                           size_t left)
{
    UNROLL
    for (size_t v = 0; v < VECTORS; v++) {
        const size_t i = v * LANES;
        if (i < left) {
            const vec dz = fused(load(dy + i, left - i), load(gain + i, left - i), splat(0));
            sums[v] += dz;
            dots[v] = fused(load(z + i, left - i), dz, dots[v]);
        }
    }
}

INLINE void norm_lanes_backward(size_t left, float factor, float mean, float along, vec gain, vec z,
                                vec dy, float *dx, float *d_gain, float *d_bias)
{
    add_to(dx, left, factor * fused(z, splat(-along), fused(dy, gain, splat(0)) - mean));
    store(d_gain, left, fused(dy, z, load(d_gain, left)));
    add_to(d_bias, left, dy);
}

static TARGET void norm_backward(size_t rows, size_t n, bool centred, at_norm_arrays value,
                                 const float *factors, const float *z, at_norm_arrays gradient)
{
    for (size_t first = 0; first < rows; first += NORM_ROWS) {
        const size_t end = smaller(rows, first + NORM_ROWS);
        float means[NORM_ROWS], along[NORM_ROWS];
        for (size_t r = first; r < end; r++) {
            const float *dy = gradient.y + r * n;
            vec sums[VECTORS] = {0}, dots[VECTORS] = {0};
            size_t i = 0;
            for (; i + WIDTH <= n; i += WIDTH)
                add_norm_terms(sums, dots, dy + i, value.gain + i, z + r * n + i, WIDTH);
            add_norm_terms(sums, dots, dy + i, value.gain + i, z + r * n + i, n - i);
            means[r - first] = centred ? fold(sums) / (float)n : 0;
            along[r - first] = fold(dots) / (float)n;
        }
        for (size_t r = first; r < end; r++) {
            const float factor = factors[r], mean = means[r - first], lean = along[r - first];
            EACH_VECTOR(
                norm_lanes_backward(left, factor, mean, lean, load(value.gain + i, left),
                                    load(z + r * n + i, left), load(gradient.y + r * n + i, left),
                                    gradient.x + r * n + i, gradient.gain + i, gradient.bias + i));
        }
    }
}

INLINE void additive_lanes_backward(size_t left, vec d_score, vec v, vec hidden, float *d_v,
                                    float *d_query, float *d_key)
{
    const vec slope = v * (1 - hidden * hidden);
    store(d_v, left, fused(d_score, hidden, load(d_v, left)));
    store(d_query, left, fused(d_score, slope, load(d_query, left)));
    store(d_key, left, fused(d_score, slope, load(d_key, left)));
}

static TARGET void additive_backward(size_t n, float d_score, const float *v, const float *hidden,
                                     float *d_v, float *d_query, float *d_key)
{
    EACH_VECTOR(additive_lanes_backward(left, splat(d_score), load(v + i, left),
                                        load(hidden + i, left), d_v + i, d_query + i, d_key + i));
}

/* Four running maxima, so that no comparison waits for the last. */
INLINE vec column_tops(size_t rows, size_t step, size_t left, const float *x, vec top)
{
    vec tops[4] = {top, top, top, top};
    size_t j = 0;
    for (; j + 4 <= rows; j += 4) {
        UNROLL
        for (size_t v = 0; v < 4; v++)
            tops[v] = larger(load(x + (j + v) * step, left), tops[v]);
    }
    for (; j < rows; j++)
        tops[0] = larger(load(x + j * step, left), tops[0]);
    return larger(larger(tops[0], tops[1]), larger(tops[2], tops[3]));
}

/* What to subtract from the scores. While all are -inf it is 0, since -inf - -inf is NaN. */
INLINE vec shift_of(vec top)
{
    return choose(top == -INFINITY, splat(0), top);
}

/* With a query in each lane, no sum runs across a vector. The terms wait in `room`, if there is
 * any, and otherwise in x. */
INLINE void softmax_lanes(size_t rows, size_t step, size_t left, float *x, vec *room)
{
    const vec shift = shift_of(column_tops(rows, step, left, x, splat(-INFINITY)));
    vec total = splat(0);
    for (size_t j = 0; j < rows; j++) {
        const vec term = exp_of(load(x + j * step, left) - shift);
        if (room != NULL)
            room[j] = term;
        else
            store(x + j * step, left, term);
        total += term;
    }
    const vec share = choose(total == 0, splat(0), 1 / total);
    for (size_t j = 0; j < rows; j++)
        store(x + j * step, left, share * (room != NULL ? room[j] : load(x + j * step, left)));
}

/* To load part of a vector is slow just after part of one was stored. */
static TARGET void softmax_columns(size_t rows, size_t n, float *x)
{
    enum { ROOM = 128 };
    vec room[ROOM];
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        softmax_lanes(rows, n, LANES, x + i, NULL);
    if (i < n)
        softmax_lanes(rows, n, n - i, x + i, rows <= ROOM ? room : NULL);
}

/* de_j = a_j (da_j - sum over i of a_i da_i) */
INLINE void softmax_lanes_backward(size_t rows, size_t step, size_t left, const float *a, float *d)
{
    vec mean = splat(0);
    for (size_t j = 0; j < rows; j++)
        mean = fused(load(a + j * step, left), load(d + j * step, left), mean);
    for (size_t j = 0; j < rows; j++)
        store(d + j * step, left, load(a + j * step, left) * (load(d + j * step, left) - mean));
}

static TARGET void softmax_columns_backward(size_t rows, size_t n, const float *weights, float *d)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        softmax_lanes_backward(rows, n, LANES, weights + i, d + i);
    if (i < n)
        softmax_lanes_backward(rows, n, n - i, weights + i, d + i);
}
