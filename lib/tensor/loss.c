/* The cross-entropy, which tensor/arithmetic.h declares. */
#include <math.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"
#include "tensor/arithmetic.h"
#include "tensor/plain.h"

static at_tensor mean_of(at_tape *tape, double total, int32_t rows)
{
    AT_REQUIRE(rows > 0);
    return at_input(tape, 1, 1, &(float){(float)(total / rows)});
}

static void cross_entropy_backward(const at_record *record)
{
    const at_tensor logits = record->a;
    const float share = record->output.gradient[0] / (float)logits.rows;
    at_kernel->add_scaled(at_size(logits), share, record->saved, logits.gradient);
}

/* A row's gradient is its error: the probabilities, less 1 at the answer. */
at_tensor at_cross_entropy(at_tape *tape, at_tensor logits, const int32_t *answers)
{
    if (at_use_plain)
        return at_cross_entropy_plain(tape, logits, answers);
    at_tensor errors = logits;
    errors.value = at_arena_take(&tape->arena, at_size(logits), sizeof(float));
    double total = 0;
    for (int32_t r = 0; r < logits.rows; r++) {
        AT_REQUIRE(answers[r] >= 0 && answers[r] < logits.columns);
        const float *row = at_value_row(logits, r);
        total += at_softmax_row(logits.columns, row, at_value_row(errors, r)) - row[answers[r]];
        at_value_row(errors, r)[answers[r]] -= 1;
    }
    return at_recorded(tape, (at_record){cross_entropy_backward, mean_of(tape, total, logits.rows),
                                         logits, .saved = errors.value});
}

/* The fused loss takes the vocabulary a block of words at a time. The logits of a block lie
 * together, so they stay in the processor's cache through every product and pass that reads them.
 */
enum { BLOCK = 8 * AT_PARTIALS };

typedef struct {
    size_t rows, words;
    const int32_t *answers; /* [rows] */
    float *terms;           /* block after block: the logits, and then exp(logit - the row's top) */
    float *shares;          /* [rows] 1 over the sum of the row's terms */
    float *errors;          /* [rows, BLOCK] room for one block's */
    float *inputs;          /* room for x, packed */
} softmax;

static size_t block_size(const softmax *s, size_t first)
{
    return s->words - first < BLOCK ? s->words - first : BLOCK;
}

/* Where a row's answer lies within its block. */
static size_t answer_place(const softmax *s, size_t row)
{
    const size_t column = (size_t)s->answers[row] % BLOCK;
    return row * block_size(s, s->answers[row] - column) + column;
}

static float answer_term(const softmax *s, size_t row)
{
    return s->terms[(size_t)s->answers[row] / BLOCK * BLOCK * s->rows + answer_place(s, row)];
}

static void find_errors(const softmax *s, size_t first, float upstream)
{
    const size_t n = block_size(s, first);
    const float mean = 1 / (float)s->rows;
    at_kernel->share_rows(s->rows, n, s->shares, mean, s->terms + first * s->rows, s->errors);
    for (size_t r = 0; r < s->rows; r++)
        if ((size_t)s->answers[r] / BLOCK == first / BLOCK)
            s->errors[answer_place(s, r)] = mean * (s->shares[r] * answer_term(s, r) - 1);
    if (upstream != 1)
        at_kernel->line(s->rows * n, upstream, 0, s->errors, s->errors);
}

/* With errors E: dx += E W, dW += E^T x, and db sums the rows of E. */
static void output_loss_backward(const at_record *record)
{
    const softmax *s = record->saved;
    const at_tensor x = record->a, weights = record->b, bias = record->c;
    const size_t m = x.rows, k = x.columns;
    at_kernel->pack(k, m, at_stored(x.value, k), s->inputs);
    for (size_t first = 0; first < s->words; first += BLOCK) {
        const size_t n = block_size(s, first);
        find_errors(s, first, record->output.gradient[0]);
        at_kernel->matmul(m, k, n, at_stored(s->errors, n), at_stored(weights.value + first * k, k),
                          x.gradient, true);
        at_kernel->matmul_packed(n, k, m, at_transposed(s->errors, n), s->inputs,
                                 weights.gradient + first * k, true);
        at_kernel->scale_rows(m, n, 1, s->errors, n, bias.gradient + first, 0, true);
    }
}

static float *floats(at_tape *tape, size_t count)
{
    return at_arena_take(&tape->arena, count, sizeof(float));
}

/* Fills the terms with the logits. Returns what to subtract from each row: its largest. */
static float *find_logits(at_tape *tape, const softmax *s, at_tensor x, at_tensor weights,
                          at_tensor bias)
{
    const size_t m = x.rows, k = x.columns;
    float *tops = floats(tape, m * AT_PARTIALS), *shifts = floats(tape, m);
    for (size_t i = 0; i < m * AT_PARTIALS; i++)
        tops[i] = -INFINITY;
    for (size_t first = 0; first < s->words; first += BLOCK) {
        const size_t n = block_size(s, first);
        at_kernel->matmul(m, n, k, at_stored(x.value, k),
                          at_transposed(weights.value + first * k, k), s->terms + first * m, false);
        at_kernel->bias_rows(m, n, bias.value + first, s->terms + first * m, tops);
    }
    for (size_t r = 0; r < m; r++) {
        const float top = at_kernel->max(AT_PARTIALS, tops + r * AT_PARTIALS);
        shifts[r] = top == -INFINITY ? 0 : top;
    }
    tape->multiply_adds += m * s->words * k;
    return shifts;
}

/* Turns the logits into terms, and sets the shares. Returns the sum of the rows' losses. */
static double find_losses(at_tape *tape, const softmax *s, const float *shifts)
{
    const size_t m = s->rows;
    float *right = floats(tape, m), *totals = floats(tape, m);
    float *partials = AT_NEW(&tape->arena, float, AT_PARTIALS *m);
    for (size_t r = 0; r < m; r++) {
        AT_REQUIRE(s->answers[r] >= 0 && (size_t)s->answers[r] < s->words);
        right[r] = answer_term(s, r);
    }
    for (size_t first = 0; first < s->words; first += BLOCK)
        at_kernel->exp_rows(m, block_size(s, first), shifts, s->terms + first * m, partials);
    for (size_t r = 0; r < m; r++) {
        totals[r] = at_kernel->sum(AT_PARTIALS, partials + r * AT_PARTIALS);
        s->shares[r] = totals[r] != 0 ? 1 / totals[r] : 1;
    }
    at_kernel->log(m, totals, totals);
    double loss = 0;
    for (size_t r = 0; r < m; r++)
        loss += shifts[r] + totals[r] - right[r];
    return loss;
}

at_tensor at_output_loss(at_tape *tape, at_tensor x, at_tensor weights, at_tensor bias,
                         const int32_t *answers)
{
    const size_t m = x.rows, n = weights.rows;
    AT_REQUIRE(weights.columns == x.columns && at_size(bias) == n);
    if (at_use_plain)
        return at_cross_entropy(tape, at_affine_transposed(tape, x, weights, bias), answers);
    softmax *s = AT_NEW(&tape->arena, softmax, 1);
    *s = (softmax){m, n, .answers = at_save(tape, answers, m, sizeof *answers)};
    s->terms = floats(tape, m * n);
    s->shares = floats(tape, m);
    if (tape->learning) {
        s->errors = floats(tape, m * block_size(s, 0));
        s->inputs = floats(tape, at_packed_size(x.columns, m));
    }
    const double total = find_losses(tape, s, find_logits(tape, s, x, weights, bias));
    return at_recorded(tape, (at_record){output_loss_backward, mean_of(tape, total, x.rows), x,
                                         weights, bias, .saved = s});
}
