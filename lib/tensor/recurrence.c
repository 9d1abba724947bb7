#include "tensor/recurrence.h"

#include <string.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"
#include "tensor/shape.h"

/* A product over the few rows of one step would spend its time in loading and storing dU. So steps
 * take their gradients from a stack that grows downwards, which the backward pass meets in rising
 * order, and one product serves all that it holds. */
enum { STACK = 96 };

typedef struct {
    at_tensor products; /* [rows, gates * units] h U */
    float *hidden;      /* [rows, units] h, when learning */
    int32_t free;       /* forwards: the rows below this one are not taken */
    int32_t waiting;    /* backwards: how many rows have yet to be added to dU */
} stack;

struct at_recurrence {
    at_tensor weights;         /* U [units, gates * units] */
    float *forward, *backward; /* U and its transpose, packed */
    int32_t most_rows;
    stack *steps;
};

const at_recurrence *at_recurrence_of(at_tape *tape, at_tensor weights, int32_t most_rows)
{
    const size_t k = weights.rows, n = weights.columns;
    const int32_t rows = tape->learning && most_rows < STACK ? STACK : most_rows;
    at_recurrence *ready = AT_NEW(&tape->arena, at_recurrence, 1);
    *ready = (at_recurrence){weights, .most_rows = most_rows};
    ready->steps = AT_NEW(&tape->arena, stack, 1);
    ready->steps->products = at_output(tape, rows, weights.columns);
    ready->forward = at_arena_take(&tape->arena, at_packed_size(n, k), sizeof(float));
    at_kernel->pack(n, k, at_stored(weights.value, n), ready->forward);
    if (tape->learning) {
        ready->steps->hidden = at_arena_take(&tape->arena, rows, k * sizeof(float));
        ready->backward = at_arena_take(&tape->arena, at_packed_size(k, n), sizeof(float));
        at_kernel->pack(k, n, at_transposed(weights.value, n), ready->backward);
    }
    return ready;
}

/* y = h U, so dh += dy U^T and dU += h^T dy. */
static void recur_backward(const at_record *record)
{
    const at_recurrence *ready = record->saved;
    const at_tensor hidden = record->a, y = record->output;
    const size_t m = hidden.rows, k = hidden.columns, n = y.columns;
    at_kernel->matmul_packed(m, k, n, at_stored(y.gradient, n), ready->backward, hidden.gradient,
                             true);

    stack *steps = ready->steps;
    const int32_t row = (int32_t)((y.gradient - steps->products.gradient) / y.columns);
    memcpy(steps->hidden + row * k, hidden.value, m * k * sizeof(float));
    steps->waiting += y.rows;
    if (row + y.rows < steps->products.rows)
        return;
    const int32_t first = steps->products.rows - steps->waiting;
    float *dy = at_gradient_row(steps->products, first);
    at_kernel->matmul(k, n, steps->waiting, at_transposed(steps->hidden + first * k, k),
                      at_stored(dy, n), record->b.gradient, true);
    memset(dy, 0, steps->waiting * n * sizeof(float));
    steps->waiting = 0;
}

at_tensor at_recur(at_tape *tape, const at_recurrence *recurrence, at_tensor hidden, bool fleeting)
{
    AT_REQUIRE(hidden.columns == recurrence->weights.rows && hidden.rows <= recurrence->most_rows);
    stack *steps = recurrence->steps;
    steps->free = (steps->free < hidden.rows ? steps->products.rows : steps->free) - hidden.rows;
    at_tensor y = at_rows(steps->products, steps->free, hidden.rows);
    y.value = steps->products.value;
    if (tape->learning && !fleeting)
        y.value = at_arena_take(&tape->arena, at_size(y), sizeof(float));
    const size_t m = hidden.rows, k = hidden.columns, n = y.columns;
    at_kernel->matmul_packed(m, n, k, at_stored(hidden.value, k), recurrence->forward, y.value,
                             false);
    tape->multiply_adds += m * n * k;
    return at_recorded(
        tape, (at_record){recur_backward, y, hidden, recurrence->weights, .saved = recurrence});
}
