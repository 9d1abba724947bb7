/* The softmax of rows whose columns arrive a block at a time. Part of simd/kernels.h. */

INLINE void bias_lanes(size_t left, const float *bias, float *x, vec *top)
{
    const vec biased = load(x, left) + load(bias, left);
    store(x, left, biased);
    *top = larger(padded(biased, left, -INFINITY), *top);
}

/* A maximum has no order, so one vector of a row's tops is enough. */
static TARGET void bias_rows(size_t rows, size_t n, const float *bias, float *x, float *tops)
{
    for (size_t r = 0; r < rows; r++, x += n, tops += WIDTH) {
        vec top = load(tops, LANES);
        EACH_VECTOR(bias_lanes(left, bias + i, x + i, &top));
        store(tops, LANES, top);
    }
}

static TARGET void exp_rows(size_t rows, size_t n, const float *shifts, float *x, float *totals)
{
    for (size_t r = 0; r < rows; r++, x += n, totals += WIDTH) {
        vec partial[VECTORS];
        memcpy(partial, totals, sizeof partial);
        add_exponentials(partial, n, shifts[r], x, x);
        memcpy(totals, partial, sizeof partial);
    }
}

static TARGET void share_rows(size_t rows, size_t n, const float *shares, float scale,
                              const float *x, float *y)
{
    for (size_t r = 0; r < rows; r++, x += n, y += n) {
        const float share = shares[r];
        EACH_VECTOR(store(y + i, left, scale * (share * load(x + i, left))));
    }
}
