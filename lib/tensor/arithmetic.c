#include "tensor/arithmetic.h"

#include <string.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"
#include "tensor/plain.h"

/* y = x W + b, so dx += dy W^T, dW += x^T dy, and db sums the rows of dy. */
static void product_backward(const at_record *record, bool transposed)
{
    const at_tensor x = record->a, weights = record->b, bias = record->c, y = record->output;
    const size_t m = x.rows, k = x.columns, n = y.columns;
    const at_view dy = at_stored(y.gradient, n);
    if (transposed) {
        at_kernel->matmul(m, k, n, dy, at_stored(weights.value, k), x.gradient, true);
        at_kernel->matmul(n, k, m, at_transposed(y.gradient, n), at_stored(x.value, k),
                          weights.gradient, true);
    } else {
        at_kernel->matmul(m, k, n, dy, at_transposed(weights.value, n), x.gradient, true);
        at_kernel->matmul(k, n, m, at_transposed(x.value, k), dy, weights.gradient, true);
    }
    if (bias.value != NULL)
        at_kernel->scale_rows(m, n, 1, y.gradient, n, bias.gradient, 0, true);
}

static void stored_backward(const at_record *record)
{
    product_backward(record, false);
}

static void transposed_backward(const at_record *record)
{
    product_backward(record, true);
}

static at_tensor product(at_tape *tape, at_tensor x, at_tensor weights, at_tensor bias,
                         bool transposed)
{
    AT_REQUIRE(x.columns == (transposed ? weights.columns : weights.rows));
    const size_t m = x.rows, k = x.columns, n = transposed ? weights.rows : weights.columns;
    AT_REQUIRE(bias.value == NULL || at_size(bias) == n);
    if (at_use_plain)
        return at_affine_plain(tape, x, weights, bias, transposed);

    const at_tensor y = at_output(tape, x.rows, (int32_t)n);
    const at_view w = transposed ? at_transposed(weights.value, k) : at_stored(weights.value, n);
    at_kernel->affine(m, n, k, at_stored(x.value, k), w, bias.value, y.value);
    tape->multiply_adds += m * n * k;
    return at_recorded(tape, (at_record){transposed ? transposed_backward : stored_backward, y,
                                         .a = x, .b = weights, .c = bias});
}

at_tensor at_matmul(at_tape *tape, at_tensor x, at_tensor weights)
{
    return product(tape, x, weights, (at_tensor){0}, false);
}

at_tensor at_affine(at_tape *tape, at_tensor x, at_tensor weights, at_tensor bias)
{
    return product(tape, x, weights, bias, false);
}

at_tensor at_affine_transposed(at_tape *tape, at_tensor x, at_tensor weights, at_tensor bias)
{
    return product(tape, x, weights, bias, true);
}

at_tensor at_affine_repeated(at_tape *tape, at_tensor x, at_tensor weights, at_tensor bias,
                             const int32_t *kinds, int32_t kind_count)
{
    const size_t m = x.rows, k = x.columns, n = weights.columns;
    AT_REQUIRE(x.columns == weights.rows && (bias.value == NULL || at_size(bias) == n));
    if (at_use_plain)
        return at_affine(tape, x, weights, bias);
    float *inputs = at_arena_zeros(&tape->arena, kind_count, k * sizeof(float));
    float *outputs = at_arena_take(&tape->arena, kind_count, n * sizeof(float));
    for (int32_t r = 0; r < x.rows; r++) {
        AT_REQUIRE(kinds[r] >= 0 && kinds[r] < kind_count);
        memcpy(inputs + kinds[r] * k, at_value_row(x, r), k * sizeof(float));
    }
    at_kernel->affine(kind_count, n, k, at_stored(inputs, k), at_stored(weights.value, n),
                      bias.value, outputs);
    const at_tensor y = at_output(tape, x.rows, weights.columns);
    for (int32_t r = 0; r < x.rows; r++)
        memcpy(at_value_row(y, r), outputs + kinds[r] * n, n * sizeof(float));
    tape->multiply_adds += m * n * k; /* the count is that of the definition */
    return at_recorded(tape, (at_record){stored_backward, y, .a = x, .b = weights, .c = bias});
}

/* y = a + s b */
static void add_scaled_backward(const at_record *record)
{
    const at_tensor y = record->output;
    at_kernel->add_scaled(at_size(y), 1, y.gradient, record->a.gradient);
    at_kernel->add_scaled(at_size(y), record->number, y.gradient, record->b.gradient);
}

static at_tensor add_scaled(at_tape *tape, at_tensor a, float scale, at_tensor b)
{
    AT_REQUIRE(a.rows == b.rows && a.columns == b.columns);
    const at_tensor y = at_output(tape, a.rows, a.columns);
    at_kernel->combine(at_size(y), a.value, scale, b.value, y.value);
    return at_recorded(tape, (at_record){add_scaled_backward, y, a, b, .number = scale});
}

at_tensor at_add(at_tape *tape, at_tensor a, at_tensor b)
{
    return add_scaled(tape, a, 1, b);
}

at_tensor at_subtract(at_tape *tape, at_tensor a, at_tensor b)
{
    return add_scaled(tape, a, -1, b);
}

static void multiply_backward(const at_record *record)
{
    const at_tensor y = record->output;
    at_kernel->add_product(at_size(y), y.gradient, record->b.value, record->a.gradient);
    at_kernel->add_product(at_size(y), y.gradient, record->a.value, record->b.gradient);
}

at_tensor at_multiply(at_tape *tape, at_tensor a, at_tensor b)
{
    AT_REQUIRE(a.rows == b.rows && a.columns == b.columns);
    const at_tensor y = at_input(tape, a.rows, a.columns, NULL);
    at_kernel->add_product(at_size(y), a.value, b.value, y.value);
    return at_recorded(tape, (at_record){multiply_backward, y, .a = a, .b = b});
}

static void scale_backward(const at_record *record)
{
    const at_tensor y = record->output;
    at_kernel->add_scaled(at_size(y), record->number, y.gradient, record->a.gradient);
}

at_tensor at_scale(at_tape *tape, at_tensor x, float factor)
{
    const at_tensor y = at_output(tape, x.rows, x.columns);
    at_kernel->line(at_size(y), factor, 0, x.value, y.value);
    return at_recorded(tape, (at_record){scale_backward, y, x, .number = factor});
}

static at_tensor apply(at_tape *tape, at_tensor x, void (*forward)(size_t, const float *, float *),
                       void (*backward)(const at_record *))
{
    const at_tensor y = at_output(tape, x.rows, x.columns);
    forward(at_size(y), x.value, y.value);
    return at_recorded(tape, (at_record){backward, y, .a = x});
}

/* tanh' = 1 - y^2 */
static void tanh_backward(const at_record *record)
{
    const at_tensor x = record->a, y = record->output;
    for (size_t i = 0; i < at_size(y); i++)
        x.gradient[i] += y.gradient[i] * (1 - y.value[i] * y.value[i]);
}

at_tensor at_tanh(at_tape *tape, at_tensor x)
{
    return apply(tape, x, at_kernel->tanh, tanh_backward);
}

/* sigmoid' = y (1 - y) */
static void sigmoid_backward(const at_record *record)
{
    const at_tensor x = record->a, y = record->output;
    for (size_t i = 0; i < at_size(y); i++)
        x.gradient[i] += y.gradient[i] * y.value[i] * (1 - y.value[i]);
}

at_tensor at_sigmoid(at_tape *tape, at_tensor x)
{
    return apply(tape, x, at_kernel->sigmoid, sigmoid_backward);
}

/* exp' = y */
static void exp_backward(const at_record *record)
{
    const at_tensor y = record->output;
    at_kernel->add_product(at_size(y), y.gradient, y.value, record->a.gradient);
}

at_tensor at_exp(at_tape *tape, at_tensor x)
{
    return apply(tape, x, at_kernel->exp, exp_backward);
}

static void dropout_backward(const at_record *record)
{
    const at_tensor y = record->output;
    at_kernel->add_product(at_size(y), y.gradient, record->saved, record->a.gradient);
}

at_tensor at_dropout(at_tape *tape, at_tensor x, float rate)
{
    AT_REQUIRE(rate >= 0 && rate < 1);
    if (tape->dropout == NULL || rate == 0)
        return x;
    /* Sixteen bits decide an entry, so one draw serves two. */
    const uint32_t threshold = (uint32_t)(rate * 0x1p16f);
    const float kept = 1 / (1 - rate);
    const size_t draws = (at_size(x) + 1) / 2;
    uint32_t *bits = at_arena_take(&tape->arena, draws, sizeof *bits);
    float *mask = at_arena_take(&tape->arena, 2 * draws, sizeof *mask);
    at_random_fill(tape->dropout, draws, bits);
    for (size_t i = 0; i < draws; i++) {
        mask[2 * i] = kept * (float)((bits[i] & 0xFFFF) >= threshold);
        mask[2 * i + 1] = kept * (float)(bits[i] >> 16 >= threshold);
    }
    const at_tensor y = at_input(tape, x.rows, x.columns, NULL);
    at_kernel->add_product(at_size(y), x.value, mask, y.value);
    return at_recorded(tape, (at_record){dropout_backward, y, x, .saved = mask});
}

static void sum_backward(const at_record *record)
{
    const at_tensor x = record->a;
    at_kernel->line(at_size(x), 1, record->output.gradient[0], x.gradient, x.gradient);
}

at_tensor at_sum(at_tape *tape, at_tensor x)
{
    const float total = at_kernel->sum(at_size(x), x.value);
    return at_recorded(tape, (at_record){sum_backward, at_input(tape, 1, 1, &total), .a = x});
}

int32_t at_argmax(at_tensor x, int32_t row)
{
    const float *values = at_value_row(x, row);
    int32_t best = 0;
    for (int32_t j = 1; j < x.columns; j++)
        if (values[j] > values[best])
            best = j;
    return best;
}
