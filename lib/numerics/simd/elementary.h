/* exp, log, tanh and the sigmoid, from their series. Part of simd/kernels.h. */

/* ln 2 in two parts, the first so short that a small whole multiple of it is exact. */
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f

/* Splits x into n ln 2 + r with |r| <= ln(2) / 2, so that exp(x) = 2^n exp(r).
 * Returns exp(r) - 1, and leaves n in the exponent field of `power`. */
INLINE vec reduced_expm1(vec x, bits *power)
{
    const vec rounder = splat(0x1.8p23f); /* adding it rounds to a whole number */
    const vec rounded = fused(x, splat(1.44269504f), rounder), n = rounded - rounder;
    const vec r = fused(n, splat(-LN2_LOW), fused(n, splat(-LN2_HIGH), x));
    *power = (bits)rounded << 23;

    vec series = fused(r, splat(1.0f / 5040), splat(1.0f / 720));
    series = fused(r, series, splat(1.0f / 120));
    series = fused(r, series, splat(1.0f / 24));
    series = fused(r, series, splat(1.0f / 6));
    series = fused(r, series, splat(1.0f / 2));
    return fused(r * r, series, r);
}

INLINE vec exp_of(vec x)
{
    bits power;
    const vec mantissa = reduced_expm1(x, &power) + 1;
    const vec y = choose(x <= 88.72283f, (vec)((bits)mantissa + power), x + INFINITY);
    return choose(x < -86.9f, splat(0), y);
}

INLINE vec sigmoid_of(vec x)
{
    return 1 / (1 + exp_of(-x));
}

/* tanh |x| = e / (e + 2) with e = exp(2 |x|) - 1, which keeps its precision near zero. */
INLINE vec tanh_of(vec x)
{
    const bits sign = (bits)x & 0x80000000u;
    const vec size = (vec)((bits)x ^ sign);
    bits power;
    const vec reduced = reduced_expm1(size + size, &power);
    const vec two_to_n = (vec)((bits)splat(1) + power);
    const vec e = fused(two_to_n, reduced, two_to_n - 1);
    return (vec)((bits)choose(size > 10, splat(1), e / (e + 2)) | sign);
}

/* With x = 2^n m and m near 1, log x = n ln 2 + 2 atanh(s), where s = (m - 1) / (m + 1). */
INLINE vec log_of(vec x)
{
    const mask subnormal = x < 0x1p-126f;
    const bits normal = (bits)choose(subnormal, x * 0x1p24f, x);
    const mask exponent = (mask)(normal - (bits)splat(0.70710678f)) >> 23;
    const vec m = (vec)(normal - ((bits)exponent << 23));
    const vec n = __builtin_convertvector(exponent - (subnormal & 24), vec);

    const vec s = (m - 1) / (m + 1), s2 = s * s;
    vec series = fused(s2, splat(2.0f / 9), splat(2.0f / 7));
    series = fused(s2, series, splat(2.0f / 5));
    series = fused(s2, series, splat(2.0f / 3));
    const vec log_m = fused(s * s2, series, s + s);
    const vec y = fused(n, splat(LN2_HIGH), fused(n, splat(LN2_LOW), log_m));

    const vec outside = choose(x == 0, splat(-INFINITY), splat(NAN));
    return choose(x > 0, choose(x < INFINITY, y, x), outside);
}

#define OVER_ARRAY(name, function)                                                                 \
    static TARGET void name(size_t n, const float *x, float *y)                                    \
    {                                                                                              \
        for (size_t i = 0; i < n; i += LANES)                                                      \
            store(y + i, n - i, function(load(x + i, n - i)));                                     \
    }

OVER_ARRAY(exp_array, exp_of)
OVER_ARRAY(log_array, log_of)
OVER_ARRAY(tanh_array, tanh_of)
OVER_ARRAY(sigmoid_array, sigmoid_of)

static TARGET float exp_one(float x)
{
    return exp_of(splat(x))[0];
}

static TARGET float log_one(float x)
{
    return log_of(splat(x))[0];
}

/* As add_terms, for the terms y = exp(x - shift). */
INLINE void add_exp_terms(vec *partial, float shift, const float *x, float *y, size_t left)
{
    UNROLL
    for (size_t v = 0; v < VECTORS; v++) {
        const size_t i = v * LANES;
        if (i < left) {
            const vec term = exp_of(load(x + i, left - i) - shift);
            store(y + i, left - i, term);
            partial[v] += padded(term, left - i, 0);
        }
    }
}

INLINE void add_exponentials(vec *partial, size_t n, float shift, const float *x, float *y)
{
    size_t start = 0;
    for (; start + WIDTH <= n; start += WIDTH)
        add_exp_terms(partial, shift, x + start, y + start, WIDTH);
    add_exp_terms(partial, shift, x + start, y + start, n - start);
}

static TARGET float exp_total(size_t n, float shift, const float *x, float *y)
{
    vec partial[VECTORS] = {0};
    add_exponentials(partial, n, shift, x, y);
    return fold(partial);
}
