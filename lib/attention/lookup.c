#include "attention/lookup.h"

#include <math.h>
#include <string.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"
#include "plain/plain.h"

at_mask at_mask_none(at_tape *tape, int32_t queries, int32_t keys)
{
    at_span *spans = AT_NEW(&tape->arena, at_span, queries);
    for (int32_t i = 0; i < queries; i++)
        spans[i] = (at_span){0, keys};
    return (at_mask){spans, keys};
}

/* The number of (query, key) pairs, once every span is known to fit. */
static size_t count_pairs(at_mask mask, int32_t queries, int32_t keys)
{
    size_t pairs = 0;
    for (int32_t i = 0; i < queries; i++) {
        const at_span span = mask.spans[i];
        AT_REQUIRE(span.count >= 0 && span.count <= mask.width);
        AT_REQUIRE(span.first >= 0 && span.first <= keys - span.count);
        pairs += span.count;
    }
    return pairs;
}

/* y[d] += the sum over j of weights[j] x[j], for x[n, d] */
static void add_weighted(size_t n, size_t d, const float *weights, const float *x, float *y)
{
    at_kernel->matmul(1, d, n, at_stored(weights, n), at_stored(x, d), y, true);
}

/* y[j] += weights[j] x, for y[n, d] */
static void add_outer(size_t n, size_t d, const float *weights, const float *x, float *y)
{
    at_kernel->matmul(n, d, 1, at_stored(weights, 1), at_stored(x, d), y, true);
}

/* Query i's scores against n keys, from place j of its span. */
static void scores_backward(const at_record *record, int32_t i, int32_t j, int32_t n)
{
    const at_tensor queries = record->a, keys = record->b;
    const at_span *spans = record->saved;
    const float *d_scores = at_gradient_row(record->output, i) + j;
    const int32_t first = spans[i].first + j, d = keys.columns;
    add_weighted(n, d, d_scores, at_value_row(keys, first), at_gradient_row(queries, i));
    add_outer(n, d, d_scores, at_value_row(queries, i), at_gradient_row(keys, first));
}

/* A query that is one of its own keys has one gradient for both parts, summed key by key. */
static void dot_scores_backward(const at_record *record)
{
    const at_span *spans = record->saved;
    for (int32_t i = 0; i < record->a.rows; i++) {
        const uintptr_t query = (uintptr_t)at_gradient_row(record->a, i);
        const uintptr_t keys = (uintptr_t)at_gradient_row(record->b, spans[i].first);
        if (query - keys >= sizeof(float) * spans[i].count * record->b.columns)
            scores_backward(record, i, 0, spans[i].count);
        else
            for (int32_t j = 0; j < spans[i].count; j++)
                scores_backward(record, i, j, 1);
    }
}

at_tensor at_dot_scores(at_tape *tape, at_tensor queries, at_tensor keys, at_mask mask)
{
    AT_REQUIRE(queries.columns == keys.columns);
    tape->multiply_adds += count_pairs(mask, queries.rows, keys.rows) * keys.columns;
    const at_tensor scores = at_input(tape, queries.rows, mask.width, NULL);
    for (int32_t i = 0; i < queries.rows; i++)
        at_kernel->add_dots(mask.spans[i].count, keys.columns, at_value_row(queries, i),
                            at_value_row(keys, mask.spans[i].first), at_value_row(scores, i));
    return at_recorded(
        tape, (at_record){dot_scores_backward, scores, queries, keys, .saved = mask.spans});
}

typedef struct {
    const at_span *spans;
    float *hidden; /* [pairs, d_k] tanh(query + key), for every pair in turn */
} additive_extras;

static void additive_scores_backward(const at_record *record)
{
    const at_tensor queries = record->a, keys = record->b, v = record->c;
    const additive_extras *saved = record->saved;
    const size_t d_k = keys.columns;
    const float *hidden = saved->hidden;
    for (int32_t i = 0; i < queries.rows; i++)
        for (int32_t j = 0; j < saved->spans[i].count; j++, hidden += d_k)
            at_kernel->additive_backward(d_k, at_gradient_row(record->output, i)[j], v.value,
                                         hidden, v.gradient, at_gradient_row(queries, i),
                                         at_gradient_row(keys, saved->spans[i].first + j));
}

at_tensor at_additive_scores(at_tape *tape, at_tensor queries, at_tensor keys, at_tensor v,
                             at_mask mask)
{
    const size_t d_k = keys.columns, pairs = count_pairs(mask, queries.rows, keys.rows);
    AT_REQUIRE(queries.columns == keys.columns && at_size(v) == d_k);
    tape->multiply_adds += pairs * d_k;
    additive_extras *saved = AT_NEW(&tape->arena, additive_extras, 1);
    saved->spans = mask.spans;
    saved->hidden = at_arena_take(&tape->arena, pairs * d_k, sizeof(float));

    const at_tensor scores = at_input(tape, queries.rows, mask.width, NULL);
    float *hidden = saved->hidden;
    for (int32_t i = 0; i < queries.rows; i++) {
        const at_span span = mask.spans[i];
        for (int32_t j = 0; j < span.count; j++)
            at_kernel->combine(d_k, at_value_row(keys, span.first + j), 1, at_value_row(queries, i),
                               hidden + j * d_k);
        at_kernel->tanh(span.count * d_k, hidden, hidden);
        at_kernel->add_dots(span.count, d_k, v.value, hidden, at_value_row(scores, i));
        hidden += span.count * d_k;
    }
    return at_recorded(
        tape, (at_record){additive_scores_backward, scores, queries, keys, v, .saved = saved});
}

/* Zero weights in the shape of the scores. */
static at_tensor blank_weights(at_tape *tape, at_tensor scores, at_mask mask)
{
    AT_REQUIRE(scores.columns == mask.width);
    count_pairs(mask, scores.rows, INT32_MAX);
    return at_input(tape, scores.rows, scores.columns, NULL);
}

/* da_i/ds_j = a_i (delta_ij - a_j), so ds_j = a_j (da_j - sum over i of a_i da_i). */
static void softmax_backward(const at_record *record)
{
    const at_tensor scores = record->a, weights = record->output;
    const at_span *spans = record->saved;
    for (int32_t i = 0; i < scores.rows; i++) {
        const float *a = at_value_row(weights, i), *d_a = at_gradient_row(weights, i);
        const float mean = at_kernel->dot(spans[i].count, a, d_a);
        for (int32_t j = 0; j < spans[i].count; j++)
            at_gradient_row(scores, i)[j] += a[j] * (d_a[j] - mean);
    }
}

static void plain_softmax_backward(const at_record *record)
{
    const at_span *spans = record->saved;
    for (int32_t i = 0; i < record->a.rows; i++)
        at_plain_softmax_backward(spans[i].count, at_value_row(record->output, i),
                                  at_gradient_row(record->output, i),
                                  at_gradient_row(record->a, i));
}

/* A row in which every score is masked keeps its zeros. */
static at_tensor plain_softmax(at_tape *tape, at_tensor scores, at_mask mask)
{
    const at_tensor weights = blank_weights(tape, scores, mask);
    for (int32_t i = 0; i < scores.rows; i++) {
        const float *row = at_value_row(scores, i);
        bool open = false;
        for (int32_t j = 0; j < mask.spans[i].count; j++)
            open = open || row[j] != -INFINITY;
        if (open)
            at_plain_softmax(mask.spans[i].count, row, at_value_row(weights, i));
    }
    return at_recorded(tape,
                       (at_record){plain_softmax_backward, weights, scores, .saved = mask.spans});
}

at_tensor at_softmax(at_tape *tape, at_tensor scores, at_mask mask)
{
    if (at_use_plain)
        return plain_softmax(tape, scores, mask);
    const at_tensor weights = blank_weights(tape, scores, mask);
    for (int32_t i = 0; i < scores.rows; i++)
        at_softmax_row(mask.spans[i].count, at_value_row(scores, i), at_value_row(weights, i));
    return at_recorded(tape, (at_record){softmax_backward, weights, scores, .saved = mask.spans});
}

static float magnitude(int32_t n, const float *x)
{
    float total = 0;
    for (int32_t j = 0; j < n; j++)
        total += fabsf(x[j]);
    return total;
}

/* a = s / m with m = sum |s|, so ds_j = (da_j - sign(s_j) sum over i of a_i da_i) / m. */
static void normalise_backward(const at_record *record)
{
    const at_tensor scores = record->a, weights = record->output;
    const at_span *spans = record->saved;
    for (int32_t i = 0; i < scores.rows; i++) {
        const float *s = at_value_row(scores, i), *d_a = at_gradient_row(weights, i);
        const float m = magnitude(spans[i].count, s);
        const float mean = at_kernel->dot(spans[i].count, at_value_row(weights, i), d_a);
        for (int32_t j = 0; m != 0 && j < spans[i].count; j++)
            at_gradient_row(scores, i)[j] += (d_a[j] - (s[j] < 0 ? -mean : mean)) / m;
    }
}

at_tensor at_normalise(at_tape *tape, at_tensor scores, at_mask mask)
{
    const at_tensor weights = blank_weights(tape, scores, mask);
    for (int32_t i = 0; i < scores.rows; i++) {
        const float m = magnitude(mask.spans[i].count, at_value_row(scores, i));
        for (int32_t j = 0; m != 0 && j < mask.spans[i].count; j++)
            at_value_row(weights, i)[j] = at_value_row(scores, i)[j] / m;
    }
    return at_recorded(tape, (at_record){normalise_backward, weights, scores, .saved = mask.spans});
}

static void masked_backward(const at_record *record)
{
    const at_span *spans = record->saved;
    for (int32_t i = 0; i < record->a.rows; i++)
        at_kernel->add_scaled(spans[i].count, 1, at_gradient_row(record->output, i),
                              at_gradient_row(record->a, i));
}

at_tensor at_masked(at_tape *tape, at_tensor scores, at_mask mask)
{
    const at_tensor weights = blank_weights(tape, scores, mask);
    for (int32_t i = 0; i < scores.rows; i++)
        memcpy(at_value_row(weights, i), at_value_row(scores, i),
               mask.spans[i].count * sizeof(float));
    return at_recorded(tape, (at_record){masked_backward, weights, scores, .saved = mask.spans});
}

static void weighted_sum_backward(const at_record *record)
{
    const at_tensor weights = record->a, values = record->b, contexts = record->output;
    const at_span *spans = record->saved;
    for (int32_t i = 0; i < weights.rows; i++) {
        const float *d_context = at_gradient_row(contexts, i);
        const int32_t first = spans[i].first, n = spans[i].count, d = values.columns;
        at_kernel->add_dots(n, d, d_context, at_value_row(values, first),
                            at_gradient_row(weights, i));
        add_outer(n, d, at_value_row(weights, i), d_context, at_gradient_row(values, first));
    }
}

at_tensor at_weighted_sum(at_tape *tape, at_tensor weights, at_tensor values, at_mask mask)
{
    AT_REQUIRE(weights.columns == mask.width);
    tape->multiply_adds += count_pairs(mask, weights.rows, values.rows) * values.columns;
    const at_tensor contexts = at_input(tape, weights.rows, values.columns, NULL);
    for (int32_t i = 0; i < weights.rows; i++)
        add_weighted(mask.spans[i].count, values.columns, at_value_row(weights, i),
                     at_value_row(values, mask.spans[i].first), at_value_row(contexts, i));
    return at_recorded(
        tape, (at_record){weighted_sum_backward, contexts, weights, values, .saved = mask.spans});
}

typedef struct {
    const at_span *spans;
    at_tensor weights, v;
} lookup_extras;

/* Whatever else read the weights is later on the tape, and has added to their gradient by now. */
static void lookup_backward(const at_record *record)
{
    const lookup_extras *saved = record->saved;
    const at_tensor q = record->a, k = record->b, v = record->c, a = saved->weights;
    for (int32_t i = 0; i < q.rows; i++) {
        const int32_t j = saved->spans[i].first, n = saved->spans[i].count, d = q.columns;
        const float *grad_out = at_gradient_row(record->output, i);
        if (saved->v.value != NULL)
            at_plain_additive_attention_backward(
                n, d, at_value_row(q, i), at_value_row(k, j), at_value_row(v, j), saved->v.value,
                at_value_row(a, i), grad_out, at_gradient_row(a, i), at_gradient_row(q, i),
                at_gradient_row(k, j), at_gradient_row(v, j), saved->v.gradient);
        else
            at_plain_attention_backward(n, d, d, record->number, at_value_row(q, i),
                                        at_value_row(k, j), at_value_row(v, j), at_value_row(a, i),
                                        grad_out, at_gradient_row(a, i), at_gradient_row(q, i),
                                        at_gradient_row(k, j), at_gradient_row(v, j));
    }
}

at_tensor at_lookup_plain(at_tape *tape, at_tensor queries, at_tensor keys, at_tensor values,
                          float scale, at_tensor v, at_mask mask, at_tensor *weights)
{
    const int32_t d = queries.columns;
    AT_REQUIRE(keys.columns == d && values.columns == d && values.rows == keys.rows);
    AT_REQUIRE(at_size(keys) <= INT32_MAX && (v.value == NULL || at_size(v) == (size_t)d));
    tape->multiply_adds += 2 * count_pairs(mask, queries.rows, keys.rows) * d;
    *weights = at_input(tape, queries.rows, mask.width, NULL);
    const at_tensor contexts = at_output(tape, queries.rows, d);
    for (int32_t i = 0; i < queries.rows; i++) {
        const int32_t j = mask.spans[i].first, n = mask.spans[i].count;
        if (v.value != NULL)
            at_plain_additive_attention(n, d, at_value_row(queries, i), at_value_row(keys, j),
                                        at_value_row(values, j), v.value, at_value_row(*weights, i),
                                        at_value_row(contexts, i));
        else
            at_plain_attention(n, d, d, scale, at_value_row(queries, i), at_value_row(keys, j),
                               at_value_row(values, j), at_value_row(*weights, i),
                               at_value_row(contexts, i));
    }
    const void *saved =
        at_save(tape, &(lookup_extras){mask.spans, *weights, v}, 1, sizeof(lookup_extras));
    return at_recorded(tape, (at_record){lookup_backward, contexts, queries, keys, values, saved,
                                         .number = scale});
}
