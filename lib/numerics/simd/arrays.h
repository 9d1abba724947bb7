/* Arithmetic and reductions over arrays. Part of simd/kernels.h. */

/* Whole vectors first, with no test for the end in the loop, and then what is left. */
#define EACH_VECTOR(statement)                                                                     \
    size_t i = 0, left = LANES;                                                                    \
    _Pragma("GCC unroll 4") for (; i + LANES <= n; i += LANES) statement;                          \
    if ((left = n - i) > 0)                                                                        \
    statement

static TARGET void line(size_t n, float slope, float offset, const float *x, float *y)
{
    EACH_VECTOR(store(y + i, left, fused(splat(slope), load(x + i, left), splat(offset))));
}

static TARGET void add_scaled(size_t n, float scale, const float *x, float *y)
{
    EACH_VECTOR(store(y + i, left, fused(splat(scale), load(x + i, left), load(y + i, left))));
}

static TARGET void add_product(size_t n, const float *a, const float *b, float *y)
{
    EACH_VECTOR(store(y + i, left, fused(load(a + i, left), load(b + i, left), load(y + i, left))));
}

static TARGET void combine(size_t n, const float *a, float scale, const float *b, float *y)
{
    EACH_VECTOR(store(y + i, left, fused(splat(scale), load(b + i, left), load(a + i, left))));
}

/* `vectors` vectors of each of several rows, summed into one row that stays in registers. */
INLINE void sum_rows(size_t rows, size_t vectors, float scale, const float *x, size_t x_step,
                     float *y)
{
    vec totals[4];
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        totals[v] = load(y + v * LANES, LANES);
    for (size_t r = 0; r < rows; r++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            totals[v] = fused(splat(scale), load(x + r * x_step + v * LANES, LANES), totals[v]);
    }
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        store(y + v * LANES, LANES, totals[v]);
}

/* One vector of each row. */
INLINE void scale_lanes(size_t rows, size_t left, float scale, const float *x, size_t x_step,
                        float *y, size_t y_step, bool add)
{
    if (add)
        for (size_t r = 0; r < rows; r++, x += x_step, y += y_step)
            store(y, left, fused(splat(scale), load(x, left), load(y, left)));
    else
        for (size_t r = 0; r < rows; r++, x += x_step, y += y_step)
            store(y, left, scale * load(x, left));
}

/* A few rows at a time, and down those a few columns at a time. */
static TARGET void scale_rows(size_t rows, size_t n, float scale, const float *x, size_t x_step,
                              float *y, size_t y_step, bool add)
{
    enum { FEW = 16, STRIDE = 4 * LANES };
    for (size_t r = 0; r < rows; r += FEW) {
        const size_t few = smaller(FEW, rows - r);
        const float *from = x + r * x_step;
        float *to = y + r * y_step;
        size_t i = 0;
        for (; add && y_step == 0 && i + STRIDE <= n; i += STRIDE)
            sum_rows(few, 4, scale, from + i, x_step, to + i);
        for (; add && y_step == 0 && i + LANES <= n; i += LANES)
            sum_rows(few, 1, scale, from + i, x_step, to + i);
        for (; i + LANES <= n; i += LANES)
            scale_lanes(few, LANES, scale, from + i, x_step, to + i, y_step, add);
        if (i < n)
            scale_lanes(few, n - i, scale, from + i, x_step, to + i, y_step, add);
    }
}

/* Adds the next WIDTH terms, or the `left` that remain. With b NULL the terms are a's alone. */
INLINE void add_terms(vec *partial, const float *a, const float *b, size_t start, size_t left)
{
    UNROLL
    for (size_t v = 0; v < VECTORS; v++) {
        const size_t i = v * LANES;
        if (i < left) {
            const vec x = load(a + start + i, left - i);
            partial[v] = b ? fused(x, load(b + start + i, left - i), partial[v]) : x + partial[v];
        }
    }
}

INLINE float fold(const vec partial[VECTORS])
{
    typedef float quarter __attribute__((vector_size(WIDTH)));
    quarter quarters[4];
    memcpy(quarters, partial, sizeof quarters);
    const quarter folded = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    return (folded[0] + folded[2]) + (folded[1] + folded[3]) + 0.0f; /* never -0 */
}

/* Term i goes to partial total i mod WIDTH, and the totals are then folded in halves. */
INLINE float total(size_t n, const float *a, const float *b)
{
    vec partial[VECTORS] = {0};
    size_t start = 0;
    for (; start + WIDTH <= n; start += WIDTH)
        add_terms(partial, a, b, start, WIDTH);
    add_terms(partial, a, b, start, n - start);
    return fold(partial);
}

static TARGET float sum(size_t n, const float *x)
{
    return total(n, x, NULL);
}

static TARGET __attribute__((nonnull)) float dot(size_t n, const float *a, const float *b)
{
    return total(n, a, b);
}

static TARGET __attribute__((nonnull)) void add_dots(size_t rows, size_t n, const float *a,
                                                     const float *b, float *y)
{
    for (size_t r = 0; r < rows; r++)
        y[r] += total(n, a, b + r * n);
}

INLINE vec larger(vec a, vec b)
{
    return choose(a > b, a, b);
}

static TARGET float max(size_t n, const float *x)
{
    enum { STRIDE = 4 * LANES };
    vec tops[4] = {splat(-INFINITY), splat(-INFINITY), splat(-INFINITY), splat(-INFINITY)};
    size_t i = 0;
    for (; i + STRIDE <= n; i += STRIDE) {
        UNROLL
        for (size_t v = 0; v < 4; v++)
            tops[v] = larger(load(x + i + v * LANES, LANES), tops[v]);
    }
    for (; i < n; i += LANES)
        tops[0] = larger(padded(load(x + i, n - i), n - i, -INFINITY), tops[0]);
    const vec lanes = larger(larger(tops[0], tops[1]), larger(tops[2], tops[3]));
    float halves[LANES];
    memcpy(halves, &lanes, sizeof halves);
    UNROLL
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t j = 0; j < half; j++)
            halves[j] = halves[j + half] > halves[j] ? halves[j + half] : halves[j];
    return halves[0] + 0.0f; /* never -0, whichever zero came first */
}

/* Kingma and Ba 2015, in the form given at the end of their section 2. */
static TARGET void adam(size_t n, at_adam_step step, const float *gradient, float *mean,
                        float *square, float *value)
{
    for (size_t i = 0; i < n; i += LANES) {
        const size_t left = n - i;
        const vec g = step.gradient_scale * load(gradient + i, left);
        const vec m = fused(splat(step.beta1), load(mean + i, left), (1 - step.beta1) * g);
        const vec v = fused(splat(step.beta2), load(square + i, left), (1 - step.beta2) * g * g);
        store(mean + i, left, m);
        store(square + i, left, v);
        add_to(value + i, left, -step.rate * m / (root(v) + step.epsilon));
    }
}
