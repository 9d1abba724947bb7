/* The softmax of columns whose rows arrive a tile at a time. Part of simd/kernels.h. */

/* exp_of, for x <= 0, where it cannot overflow. A NaN stays one. */
INLINE vec small_exp_of(vec x)
{
    bits power;
    const vec mantissa = reduced_expm1(x, &power) + 1;
    return choose(x < -86.9f, splat(0), mantissa * (vec)((bits)splat(1) + power));
}

INLINE void online_lanes(size_t rows, size_t step, size_t left, float *x, float *top, float *total,
                         float *fade)
{
    const vec old_top = load(top, left), new_top = column_tops(rows, step, left, x, old_top);
    const vec shift = shift_of(new_top), faded = small_exp_of(old_top - shift);
    vec terms = splat(0);
    for (size_t j = 0; j < rows; j++) {
        const vec term = small_exp_of(load(x + j * step, left) - shift);
        store(x + j * step, left, term);
        terms += term;
    }
    store(top, left, new_top);
    store(total, left, fused(faded, load(total, left), terms));
    store(fade, left, faded);
}

static TARGET void online_softmax(size_t rows, size_t n, float *x, float *top, float *total,
                                  float *fade)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        online_lanes(rows, n, LANES, x + i, top + i, total + i, fade + i);
    if (i < n)
        online_lanes(rows, n, n - i, x + i, top + i, total + i, fade + i);
}

INLINE void online_lanes_backward(size_t rows, size_t step, size_t left, vec top, vec total,
                                  vec mean, float *x, float *d)
{
    const vec shift = shift_of(top), share = choose(total == 0, splat(0), 1 / total);
    for (size_t j = 0; j < rows; j++) {
        const vec weight = share * small_exp_of(load(x + j * step, left) - shift);
        store(x + j * step, left, weight);
        store(d + j * step, left, weight * (load(d + j * step, left) - mean));
    }
}

static TARGET void online_softmax_backward(size_t rows, size_t n, const float *top,
                                           const float *total, const float *mean, float *x,
                                           float *d)
{
    for (size_t i = 0; i < n; i += LANES)
        online_lanes_backward(rows, n, n - i, load(top + i, n - i), load(total + i, n - i),
                              load(mean + i, n - i), x + i, d + i);
}
