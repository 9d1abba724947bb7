/* The product with a matrix that was packed beforehand. Part of simd/kernels.h.
 *
 * Such a matrix is far larger than any cache, so each weight comes from memory, and is asked for
 * well before it is needed. The sums run over k in rising order, as in matmul.h. */

typedef uint32_t unaligned_bits __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

enum { LINE = 16, AHEAD = 16 * LINE, ROW_PANELS = 4 }; /* the first two count words */

/* It may be past the end of the matrix, where it does no harm. */
INLINE void ask_for(const uint32_t *words, size_t ahead)
{
    at_prefetch((const float *)words, ahead);
}

/* Widening a BF16 is exact: it is the upper half of a float. */
INLINE vec even_row(const uint32_t *words)
{
    return (vec)((bits) * (const unaligned_bits *)words << 16);
}

INLINE vec odd_row(const uint32_t *words)
{
    return (vec)((bits) * (const unaligned_bits *)words & 0xFFFF0000u);
}

/* One row of y, `count` panels at once so that the sums do not wait on each other. Each weight is
 * used once, and goes from memory straight to a register. */
INLINE void row_panels(size_t count, bool bf16, const float *x, at_packed b, size_t column,
                       const float *bias, float *y)
{
    const size_t gap = at_panel_words(b), k = b.inputs, left = b.outputs - column;
    const uint32_t *words = b.words + column / WIDTH * gap;
    vec totals[ROW_PANELS * VECTORS];
    UNROLL
    for (size_t v = 0; v < count * VECTORS; v++)
        totals[v] =
            bias && v * LANES < left ? load(bias + column + v * LANES, left - v * LANES) : splat(0);
    for (size_t p = 0; p < k; p += 1 + bf16, words += WIDTH) {
        /* Near the end of these panels, what comes next is the start of the next ones. */
        const size_t ahead = (p >> bf16) * WIDTH + AHEAD < gap ? AHEAD : AHEAD + (count - 1) * gap;
        UNROLL
        for (size_t v = 0; v < count * VECTORS; v++) {
            const uint32_t *at = words + v / VECTORS * gap + v % VECTORS * LANES;
            if (v % VECTORS == 0)
                ask_for(at, ahead);
            totals[v] =
                fused(splat(x[p]), bf16 ? even_row(at) : load((const float *)at, LANES), totals[v]);
            if (bf16 && p + 1 < k)
                totals[v] = fused(splat(x[p + 1]), odd_row(at), totals[v]);
        }
    }
    UNROLL
    for (size_t v = 0; v < count * VECTORS; v++)
        if (v * LANES < left)
            store(y + column + v * LANES, left - v * LANES, totals[v]);
}

INLINE void one_row(bool bf16, size_t first, size_t end, const float *x, at_packed b,
                    const float *bias, float *y)
{
    for (; first + (ROW_PANELS - 1) * WIDTH < end; first += ROW_PANELS * WIDTH)
        row_panels(ROW_PANELS, bf16, x, b, first, bias, y);
    for (; first + WIDTH < end; first += 2 * WIDTH)
        row_panels(2, bf16, x, b, first, bias, y);
    if (first < end)
        row_panels(1, bf16, x, b, first, bias, y);
}

/* Rows p to p + depth of some panels, as floats. BF16 is widened into `room`, once for all the
 * rows of x. */
INLINE panels packed_panels(at_packed b, size_t p, size_t depth, size_t column, size_t columns,
                            float *room)
{
    const size_t gap = at_panel_words(b);
    const uint32_t *words = b.words + column / WIDTH * gap + (p >> b.bf16) * WIDTH;
    if (!b.bf16)
        return (panels){(const float *)words, WIDTH, gap};
    for (size_t q = 0; q * WIDTH < columns; q++)
        for (size_t pair = 0; 2 * pair < depth; pair++) {
            const uint32_t *from = words + q * gap + pair * WIDTH;
            float *to = room + q * PANEL + 2 * pair * WIDTH;
            UNROLL
            for (size_t j = 0; j < WIDTH; j += LANES) {
                store(to + j, LANES, even_row(from + j));
                store(to + WIDTH + j, LANES, odd_row(from + j));
            }
        }
    return (panels){room, WIDTH, PANEL};
}

/* While these panels serve the rows of x, a few at a time, the next ones are asked for. */
INLINE void many_rows(size_t m, size_t first, size_t end, const float *x, at_packed b,
                      const float *bias, float *y)
{
    enum { FEW = 2 * HEIGHT };
    _Alignas(64) float room[ABREAST * PANEL];
    const size_t k = b.inputs, n = b.outputs, gap = at_panel_words(b), block = PANEL >> b.bf16;
    const size_t each_time = (block / LINE * FEW + m - 1) / m * LINE;
    for (size_t p = 0; p < k; p += DEPTH)
        for (size_t j = first, columns; j < end; j += columns) {
            const size_t depth = smaller(DEPTH, k - p);
            columns = strip_columns(end - j);
            const panels part = packed_panels(b, p, depth, j, columns, room);
            const size_t next = j + columns < end
                                    ? (j + columns) / WIDTH * gap + (p >> b.bf16) * WIDTH
                                    : first / WIDTH * gap + ((p + DEPTH) >> b.bf16) * WIDTH;
            for (size_t i = 0, asked = 0; i < m; i += FEW) {
                for (const size_t until = smaller(block, asked + each_time); asked < until;
                     asked += LINE)
                    for (size_t q = 0; q < ABREAST; q++)
                        ask_for(b.words, next + q * gap + asked);
                const at_view a = at_row_major(x + i * k + p, k);
                const lines from = lines_at(p > 0 ? (lines){y, n} : (lines){bias, 0}, i, j);
                const size_t rows = smaller(FEW, m - i);
                if (columns >= WIDTH)
                    strip(rows, columns / WIDTH, depth, a, part, y + i * n + j, n, from);
                else
                    narrow_strip(rows, columns, depth, a, part, y + i * n + j, n, from);
            }
        }
}

static TARGET void affine_packed(size_t m, size_t first, size_t end, const float *x, at_packed b,
                                 const float *bias, float *y)
{
    if (m > 1)
        many_rows(m, first, end, x, b, bias, y);
    else if (m == 1 && b.bf16)
        one_row(true, first, end, x, b, bias, y);
    else if (m == 1)
        one_row(false, first, end, x, b, bias, y);
}
