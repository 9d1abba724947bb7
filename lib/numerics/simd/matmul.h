/* The matrix product, blocked as in Goto and van de Geijn 2008. Part of simd/kernels.h.
 *
 * A tile of c, HEIGHT rows by up to ABREAST panels of WIDTH columns, stays in registers while k
 * rises. Cutting k into blocks only parks each running total in c for a while, so the blocking
 * changes no bit. */

enum {
    HEIGHT = 6,
    DEPTH =
        ABREAST > 1 ? 128 : 256, /* the panels of b that a tile reads fit the first-level cache */
    BAND = 80 * HEIGHT,          /* and a band of a, BAND by DEPTH, the second */
    PANEL = DEPTH * WIDTH,
    NEARBY = 4096, /* an a of no more floats is taken to be in the cache already */
#ifdef MOST_ROWS   /* a path with too few registers for a whole tile */
    TALLEST = MOST_ROWS,
#else
    TALLEST = HEIGHT,
#endif
};

INLINE at_view corner(at_view matrix, size_t row, size_t column)
{
    matrix.data += row * matrix.row_step + column * matrix.column_step;
    return matrix;
}

/* Copies b[depth, columns] into panel[depth, WIDTH], with zeros to its right. A view that is passed
 * whole goes through memory, which a small product would wait for. */
static TARGET void pack(size_t depth, size_t columns, const float *data, size_t row_step,
                        size_t column_step, float *panel)
{
    const at_view b = {data, row_step, column_step};
    size_t p = 0;
    if (columns < WIDTH && b.column_step != 1)
        memset(panel, 0, depth * WIDTH * sizeof *panel);
    if (b.column_step == 1)
        for (; p < depth; p++)
            for (size_t j = 0; j < WIDTH; j += LANES)
                store(panel + p * WIDTH + j, LANES,
                      j < columns ? load(b.data + p * b.row_step + j, columns - j) : splat(0));
#if LANES == 16
    else if (b.row_step == 1 && columns == WIDTH)
        for (; p + SQUARE <= depth; p += SQUARE)
            transpose_two(corner(b, p, 0).data, b.column_step, panel + p * WIDTH);
#endif
    else if (b.row_step == 1 && columns % SQUARE == 0)
        for (; p + SQUARE <= depth; p += SQUARE)
            for (size_t j = 0; j < columns; j += SQUARE)
                transpose(corner(b, p, j).data, b.column_step, panel + p * WIDTH + j, WIDTH);
    for (; p < depth; p++)
        for (size_t j = 0; j < columns; j++)
            panel[p * WIDTH + j] = *corner(b, p, j).data;
}

INLINE void pack_all(size_t n, size_t k, at_view b, float *packed)
{
    for (size_t j = 0; j < n; j += WIDTH)
        pack(k, smaller(WIDTH, n - j), corner(b, 0, j).data, b.row_step, b.column_step,
             packed + j * k);
}

/* Rows that lie a step apart. They say where the totals start: at c itself, at one row that all
 * share, or, with no data, at zero. */
typedef struct {
    const float *data;
    size_t step;
} lines;

INLINE lines lines_at(lines from, size_t row, size_t column)
{
    return from.data != NULL ? (lines){from.data + row * from.step + column, from.step} : from;
}

/* Panels of b that stand side by side. Row p of panel q starts at data[p * step + q * gap]. */
typedef struct {
    const float *data;
    size_t step, gap;
} panels;

/* c = from + a b, for a[rows, depth] and some panels of b. */
typedef struct {
    size_t depth;
    at_view a;
    panels b;
    float *c;
    size_t c_step;
    lines from;
} operands;

/* The row after this one. The empty statement keeps the compiler from working out every row's
 * address in advance, for which it has too few registers. */
#define NEXT_ROW(row, step)                                                                        \
    do {                                                                                           \
        (row) += (step);                                                                           \
        __asm__("" : "+r"(row));                                                                   \
    } while (0)

/* The `rows` rows of that from `first` on, for `count` panels. The processor cannot guess so many
 * streams, so with `prefetch` it is told what a later tile will use. These three are constants once
 * inlined. */
INLINE void tile(size_t rows, size_t count, bool prefetch, const operands *of, size_t first)
{
    const size_t vectors = count * VECTORS;
    vec totals[HEIGHT][ABREAST * VECTORS];
    const float *start = of->from.data + first * of->from.step;
    UNROLL
    for (size_t i = 0; i < rows; i++) {
        if (i > 0)
            NEXT_ROW(start, of->from.step);
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            totals[i][v] = load(start + v * LANES, LANES);
    }
    const at_view a = corner(of->a, first, 0);
    const panels b = of->b;
    const bool stored = a.column_step == 1;
    const size_t ahead = stored ? 2 * rows * a.row_step : 2 * WIDTH;
    const size_t ahead_step = stored ? rows : a.column_step;
    _Pragma("GCC unroll 2") for (size_t p = 0; p < of->depth; p++)
    {
        if (prefetch)
            at_prefetch(a.data, ahead + p * ahead_step);
        UNROLL
        for (size_t i = 0; i < rows; i++) {
            const vec factor = splat(a.data[i * a.row_step + p * a.column_step]);
            UNROLL
            for (size_t v = 0; v < vectors; v++) {
                const float *row = b.data + p * b.step + v / VECTORS * b.gap;
                totals[i][v] = fused(factor, load(row + v % VECTORS * LANES, LANES), totals[i][v]);
            }
        }
    }
    const size_t c_step = of->c_step;
    float *c = of->c + first * c_step;
    UNROLL
    for (size_t i = 0; i < rows; i++) {
        if (i > 0)
            NEXT_ROW(c, c_step);
        UNROLL
        for (size_t v = 0; v < vectors; v++) {
            store(c + v * LANES, LANES, totals[i][v]);
            if (prefetch)
                at_prefetch(c, 2 * rows * c_step + v * LANES);
        }
    }
}

/* A function for each shape of tile, so that a small product pays to set up no other. It does the
 * rows from `first` to `end`, which are whole tiles. */
typedef void tiling(const operands *of, size_t first, size_t end);

#define TILING(name, rows, count, prefetch)                                                        \
    static TARGET void tiles_##name##_##count(const operands *of, size_t first, size_t end)        \
    {                                                                                              \
        do                                                                                         \
            tile(rows, count, prefetch, of, first);                                                \
        while ((rows) >= TALLEST && (first += (rows)) < end);                                      \
    }
#define TILING_NAME(name, rows, count, prefetch) tiles_##name##_##count,
#define EACH_TILING(X, count)                                                                      \
    X(long, TALLEST, count, true)                                                                  \
    X(1, 1, count, false)                                                                          \
    X(2, 2, count, false)                                                                          \
    X(3, 3, count, false)                                                                          \
    X(4, 4, count, false) X(5, 5, count, false) X(6, 6, count, false)

EACH_TILING(TILING, 1)
#if ABREAST > 1
EACH_TILING(TILING, 2)
EACH_TILING(TILING, 4)
#endif

/* By half the number of panels, and then by height, where 0 is the tallest with prefetching. */
static tiling *const tilings[][1 + HEIGHT] = {
    {EACH_TILING(TILING_NAME, 1)},
#if ABREAST > 1
    {EACH_TILING(TILING_NAME, 2)},
    {EACH_TILING(TILING_NAME, 4)},
#endif
};

/* Any number of rows, for 1, 2 or ABREAST panels. A tile of under four rows cannot keep the
 * processor busy, so a remainder of 7 or 8 is cut as 4 + 3 or 4 + 4. */
INLINE void strip(size_t rows, size_t count, size_t depth, at_view a, panels b, float *c,
                  size_t c_step, lines from)
{
    _Alignas(64) static const float zeros[ABREAST * WIDTH];
    const operands of = {depth, a, b, c, c_step, from.data != NULL ? from : (lines){zeros, 0}};
    tiling *const *const by_height = tilings[ABREAST > 1 ? count / 2 : 0];
    const bool uneven = TALLEST == 6 && rows > 6 && (rows % 6 == 1 || rows % 6 == 2);
    size_t done = rows - rows % TALLEST - (uneven ? 6 : 0);
    if (done > 0)
        by_height[rows * depth > NEARBY && count * VECTORS > 1 ? 0 : TALLEST](&of, 0, done);
    if (uneven) {
        by_height[4](&of, done, done + 4);
        done += 4;
    }
    if (done < rows)
        by_height[rows - done](&of, done, rows);
}

/* The last few columns of c go through a buffer that is a whole panel wide. */
INLINE void narrow_strip(size_t rows, size_t columns, size_t depth, at_view a, panels b, float *c,
                         size_t c_step, lines from)
{
    float buffer[BAND * WIDTH];
    for (size_t i = 0; from.data != NULL && i < rows; i++)
        for (size_t j = 0; j < WIDTH; j += LANES)
            store(buffer + i * WIDTH + j, LANES,
                  j < columns ? load(from.data + i * from.step + j, columns - j) : splat(0));
    strip(rows, 1, depth, a, b, buffer, WIDTH, (lines){from.data ? buffer : NULL, WIDTH});
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j += LANES)
            store(c + i * c_step + j, columns - j, load(buffer + i * WIDTH + j, LANES));
}

/* How many of the columns that are left the next strip takes. */
INLINE size_t strip_columns(size_t left)
{
    size_t columns = ABREAST * WIDTH;
    while (columns > WIDTH && columns > left)
        columns /= 2;
    return smaller(columns, left);
}

/* The panels of b[depth, columns]. They are packed into `room`, unless they lie together already or
 * too few rows use them to repay a copy: more may, if they will stay in the first-level cache. */
INLINE panels panels_of(size_t rows, size_t depth, size_t columns, at_view b, float *room)
{
    const bool stay = depth * b.row_step <= ABREAST * PANEL && rows * b.row_step <= ABREAST * PANEL;
    const bool few = rows <= (ABREAST > 1 ? 3 * HEIGHT : 1);
    if (columns >= WIDTH && b.column_step == 1 && (stay || few || b.row_step == columns))
        return (panels){b.data, b.row_step, WIDTH};
    pack_all(columns, depth, b, room);
    return (panels){room, WIDTH, depth * WIDTH};
}

INLINE void product(size_t m, size_t n, size_t k, at_view a, at_view b, const float *packed,
                    float *c, lines start)
{
    _Alignas(64) float room[ABREAST * PANEL];
    const size_t band = a.column_step == 1 ? BAND : BAND / 2; /* a transpose uses lines less well */
    for (size_t i = 0; i < m; i += band)
        for (size_t p = 0; p < k || p == 0; p += DEPTH) /* once even if k is 0, to set c */
            for (size_t j = 0; j < n; j += strip_columns(n - j)) {
                const size_t rows = smaller(band, m - i), columns = strip_columns(n - j);
                const size_t depth = smaller(DEPTH, k - p);
                const lines from = lines_at(p > 0 ? (lines){c, n} : start, i, j);
                const panels part = packed ? (panels){packed + j * k + p * WIDTH, WIDTH, k * WIDTH}
                                           : panels_of(rows, depth, columns, corner(b, p, j), room);
                float *const target = c + i * n + j;
                if (columns >= WIDTH)
                    strip(rows, columns / WIDTH, depth, corner(a, i, p), part, target, n, from);
                else
                    narrow_strip(rows, columns, depth, corner(a, i, p), part, target, n, from);
            }
}

static TARGET void matmul(size_t m, size_t n, size_t k, at_view a, at_view b, float *c, bool add)
{
    product(m, n, k, a, b, NULL, c, (lines){add ? c : NULL, n});
}

static TARGET void affine(size_t m, size_t n, size_t k, at_view a, at_view b, const float *bias,
                          float *c)
{
    product(m, n, k, a, b, NULL, c, (lines){bias, 0});
}

static TARGET void matmul_packed(size_t m, size_t n, size_t k, at_view a, const float *packed,
                                 float *c, bool add)
{
    product(m, n, k, a, at_stored(packed, 0), packed, c, (lines){add ? c : NULL, n});
}
