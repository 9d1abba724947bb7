/* The arithmetic that training spends its time in.
 *
 * Each kernel is written once, over a short vector of floats, and compiled for each kind of
 * processor. The paths give the same bits because a vector only ever runs across separate
 * outputs, every sum has one fixed order, and the only operations are those that IEEE 754
 * rounds exactly: + - * / sqrt and the fused multiply-add. */
#ifndef AT_NUMERICS_KERNEL_H
#define AT_NUMERICS_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A matrix that is read in place: entry (i, j) is data[i * row_step + j * column_step]. */
typedef struct {
    const float *data;
    size_t row_step, column_step;
} at_view;

/* A row-major matrix with `columns` columns, as it is stored. */
static inline at_view at_row_major(const float *data, size_t columns)
{
    return (at_view){data, columns, 1};
}

/* The same. As a macro, it leaves the name free for the type in io/safetensors.h. */
#define at_stored(data, columns) at_row_major(data, columns)

/* The transpose of the same. */
static inline at_view at_transposed(const float *data, size_t columns)
{
    return (at_view){data, 1, columns};
}

/* Asks for x[index] to be brought into the cache. It may lie past the end of the array. */
static inline void at_prefetch(const float *x, size_t index)
{
    __builtin_prefetch((const void *)((uintptr_t)x + index * sizeof *x), 0, 2);
}

/* The floats that a packed b[k, n] takes: its columns are rounded up to whole panels. */
static inline size_t at_packed_size(size_t n, size_t k)
{
    return (n + 15) / 16 * 16 * k;
}

/* A matrix [inputs, outputs] in panels of 16 columns, one after another, each row-major. A word is
 * a float, or with `bf16` the BF16 of two rows: the even one in its lower half. See packed.h. */
typedef struct {
    size_t inputs, outputs;
    bool bf16;
    uint32_t *words;
} at_packed;

static inline size_t at_panel_words(at_packed matrix)
{
    return (matrix.bf16 ? (matrix.inputs + 1) / 2 : matrix.inputs) * 16;
}

/* One step of a gated cell for one sentence, or the gradients of the same arrays.
 * A GRU has three gates and no memory; an LSTM has four. */
typedef struct {
    float *drive;     /* [gates * units] the input's share of each gate */
    float *recurrent; /* [gates * units] the previous state's share */
    float *previous;  /* [units] a GRU's previous state, or an LSTM's previous memory */
    float *hidden;    /* [units] the new state */
    float *memory;    /* [units] an LSTM's new memory */
} at_gate_arrays;

/* How many floats for each unit a gated cell saves for its backward pass. */
enum { AT_GATES_SAVED = 5 };

/* How many partial totals a sum keeps, on every path. */
enum { AT_PARTIALS = 16 };

/* A norm's arrays, or their gradients. */
typedef struct {
    float *x, *y;       /* [rows, n] */
    float *gain, *bias; /* [n] */
} at_norm_arrays;

/* The constants of one step of Adam, with both bias corrections already folded in. */
typedef struct {
    float gradient_scale, beta1, beta2, rate, epsilon;
} at_adam_step;

/* Arrays hold n floats and need no alignment. An output may be the same array as an input. */
typedef struct {
    const char *name;

    /* c[m, n] = a[m, k] b[k, n], or c += that. Each entry sums over k in rising order.
     * c is row-major and overlaps neither input. */
    void (*matmul)(size_t m, size_t n, size_t k, at_view a, at_view b, float *c, bool add);

    /* The same, with every row of c starting from bias[n], or from zero if that is NULL. */
    void (*affine)(size_t m, size_t n, size_t k, at_view a, at_view b, const float *bias, float *c);

    /* y = f(x), within 4 units in the last place. exp is 0 below -86.9. */
    void (*exp)(size_t n, const float *x, float *y);
    void (*log)(size_t n, const float *x, float *y);
    void (*tanh)(size_t n, const float *x, float *y);
    void (*sigmoid)(size_t n, const float *x, float *y);

    void (*line)(size_t n, float slope, float offset, const float *x, float *y); /* y = sx + o */
    void (*add_scaled)(size_t n, float scale, const float *x, float *y);         /* y += sx */
    void (*add_product)(size_t n, const float *a, const float *b, float *y);     /* y += ab */

    /* y = sx or y += sx, for each of several rows of n floats that lie a step apart. A step may
     * be 0, to repeat one row of x or to sum into one row of y. */
    void (*scale_rows)(size_t rows, size_t n, float scale, const float *x, size_t x_step, float *y,
                       size_t y_step, bool add);

    float (*sum)(size_t n, const float *x);
    float (*dot)(size_t n, const float *a, const float *b);
    float (*max)(size_t n, const float *x); /* -inf if n is 0 */

    /* `saved` is [AT_GATES_SAVED * units]. A backward pass adds to the inputs' gradients. */
    void (*gru)(size_t units, at_gate_arrays value, float *saved);
    void (*gru_backward)(size_t units, at_gate_arrays value, const float *saved,
                         at_gate_arrays gradient);
    void (*lstm)(size_t units, at_gate_arrays value, float *saved);
    void (*lstm_backward)(size_t units, at_gate_arrays value, const float *saved,
                          at_gate_arrays gradient);

    void (*adam)(size_t n, at_adam_step step, const float *gradient, float *mean, float *square,
                 float *value);

    /* y = f(x), and dx += f'(x) dy. The GELU is its tanh form (Hendrycks and Gimpel 2016). */
    void (*relu)(size_t n, const float *x, float *y);
    void (*relu_backward)(size_t n, const float *x, const float *dy, float *dx);
    void (*gelu)(size_t n, const float *x, float *y);
    void (*gelu_backward)(size_t n, const float *x, const float *dy, float *dx);

    /* y = f(x) and slope = f'(x) at once, for the GELU if `smooth` and otherwise the ReLU. */
    void (*activate)(size_t n, bool smooth, const float *x, float *y, float *slope);

    /* z is x, less its mean if `centred`, times the factor 1 / sqrt(mean square + epsilon).
     * Returns that factor. The backward pass adds to dx. */
    float (*standardise)(size_t n, bool centred, float epsilon, const float *x, float *z);
    void (*standardise_backward)(size_t n, bool centred, float factor, const float *z,
                                 const float *dz, float *dx);

    /* y = ab + c */
    void (*multiply_add)(size_t n, const float *a, const float *b, const float *c, float *y);

    /* The softmax of each column of x[rows, n], in place; zeros for a column of -inf.
     * The backward pass turns d from the gradient of the weights into that of the scores. */
    void (*softmax_columns)(size_t rows, size_t n, float *x);
    void (*softmax_columns_backward)(size_t rows, size_t n, const float *weights, float *d);

    /* The same softmax, when x[rows, n] is only the next rows. A column's `top` is its largest
     * score so far, from -inf, and its `total` the sum of exp(score - top), from 0. Updates both,
     * turns x into exp(x - top), and sets fade[n] to exp(old top - top). */
    void (*online_softmax)(size_t rows, size_t n, float *x, float *top, float *total, float *fade);

    /* Given the final top and total, turns x from scores into weights, and d from the gradient
     * of the weights into that of the scores. mean[n] is each whole column's sum of weight * d. */
    void (*online_softmax_backward)(size_t rows, size_t n, const float *top, const float *total,
                                    const float *mean, float *x, float *d);
    /* For a b[k, n] that serves many products: `pack` lays it out once, in at_packed_size(n, k)
     * floats, and `matmul_packed` is `matmul` on that. */
    void (*pack)(size_t n, size_t k, at_view b, float *packed);
    void (*matmul_packed)(size_t m, size_t n, size_t k, at_view a, const float *packed, float *c,
                          bool add);

    /* The rest each do, in one pass and with the same bits, what several kernels above would. */

    /* y = a + sb */
    void (*combine)(size_t n, const float *a, float scale, const float *b, float *y);

    /* For each row, `standardise` and then y = gain z + bias. The backward pass adds to the
     * gradients of x, the gain and the bias. */
    void (*norm)(size_t rows, size_t n, bool centred, float epsilon, at_norm_arrays value,
                 float *factors, float *z);
    void (*norm_backward)(size_t rows, size_t n, bool centred, at_norm_arrays value,
                          const float *factors, const float *z, at_norm_arrays gradient);

    /* y = exp(x - shift). Returns the sum of y. */
    float (*exp_total)(size_t n, float shift, const float *x, float *y);

    /* For one score v . hidden, with hidden = tanh(query + key): adds to the three gradients. */
    void (*additive_backward)(size_t n, float d_score, const float *v, const float *hidden,
                              float *d_v, float *d_query, float *d_key);

    /* As `gelu` and its backward pass, for x Phi(x) and x sigmoid(x). */
    void (*gelu_exact)(size_t n, const float *x, float *y);
    void (*gelu_exact_backward)(size_t n, const float *x, const float *dy, float *dx);
    void (*silu)(size_t n, const float *x, float *y);
    void (*silu_backward)(size_t n, const float *x, const float *dy, float *dx);

    /* Columns `first` to `end` of `affine`, for x[m, inputs] and y[m, outputs]. Each bound is a
     * multiple of 16, or the number of outputs. There is at least one input. */
    void (*affine_packed)(size_t m, size_t first, size_t end, const float *x, at_packed b,
                          const float *bias, float *y);

    /* y[r] += dot(a, row r of b[rows, n]) */
    void (*add_dots)(size_t rows, size_t n, const float *a, const float *b, float *y);

    /* `gru`, or `lstm` if there is a memory, for several sentences. Each array has a row for each.
     */
    void (*gates)(size_t rows, size_t units, at_gate_arrays value, float *saved);
    void (*gates_backward)(size_t rows, size_t units, at_gate_arrays value, const float *saved,
                           at_gate_arrays gradient);

    /* The three passes of a softmax along each row, when x[rows, n] is only the next columns. All
     * but the last such block have a multiple of AT_PARTIALS. A row's AT_PARTIALS `tops` start at
     * -inf and its `totals` at 0, and their `max` and `sum` are those of the whole row.
     *     x += bias[n];    x = exp(x - shifts[r]);    y = scale (shares[r] x) */
    void (*bias_rows)(size_t rows, size_t n, const float *bias, float *x, float *tops);
    void (*exp_rows)(size_t rows, size_t n, const float *shifts, float *x, float *totals);
    void (*share_rows)(size_t rows, size_t n, const float *shares, float scale, const float *x,
                       float *y);

    /* `exp` and `log` of one number. */
    float (*exp_one)(float x);
    float (*log_one)(float x);
} at_kernels;

/* The fastest path that this processor has. Which one it is changes no result. */
extern const at_kernels *at_kernel;

/* The paths that this processor can run, fastest first and "portable" last; then NULL. */
const at_kernels *at_kernel_path(size_t index);

/* Switches at_kernel, before any thread starts. Returns false if there is no such path. */
bool at_kernel_choose(const char *name);

/* The same functions of one number. Training never calls libm's, whose last bit varies. */
float at_expf(float x);
float at_logf(float x);

/* weights = exp(scores) / sum(exp(scores)). Returns the logarithm of that sum.
 * If every score is -inf there is nothing to weigh, and the weights are zero. */
float at_softmax_row(size_t n, const float *scores, float *weights);

#endif
