/* Multi-head attention on the matrix kernel. plain/attention.c has the same as loops.
 *
 * A head takes its queries a band at a time, against only the keys that the band can see. The
 * band's scores are stored transposed, a row for each key, so that every sum of the softmax runs
 * down a column. A slot is row 0. The size of a band changes no bit. */
#include "attention/heads.h"

#include <math.h>
#include <string.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"
#include "numerics/team.h"
#include "tensor/shape.h"

enum { BAND = 16, LINE = 16 /* floats in a cache line */ };

typedef struct {
    at_heads heads;
    at_tensor queries, keys, values, contexts;
    size_t size;    /* of a head */
    int32_t slots;  /* 0 or 1 */
    float *weights; /* every band's in turn when learning, and otherwise one band's */
    float *tanhs;   /* when learning with a cap: tanh(score / cap), laid out as the weights are */

    /* One head's share of one sentence, copied together, and its gradient. */
    at_tensor head_keys, head_values; /* [slots + most keys, size] */
    at_tensor band_queries;           /* [BAND, size], scaled */
    float *band_scratch;              /* [slots + most keys, BAND] */
    float *band_contexts;             /* [BAND, size] */
    int32_t most_keys;                /* of a sentence, with the slot */
} work;

/* The book counts a tape's bytes, so this takes as many where pointers are short. */
enum { WORK_BYTES = 384 };
_Static_assert(sizeof(work) <= WORK_BYTES, "WORK_BYTES is too small");

/* One head's keys and values of one sentence, with the slot's first. */
typedef struct {
    at_view keys, values;
} head_memory;

/* Queries `first` to `first + count` of one head and sentence, and the keys up to `keys`. */
typedef struct {
    int32_t sentence, head, first, count, keys;
} band;

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static band band_at(const at_heads *heads, int32_t sentence, int32_t head, int32_t first)
{
    const int32_t count = least(BAND, heads->queries[sentence].count - first);
    const int32_t keys = heads->keys[sentence].count;
    return (band){sentence, head, first, count,
                  heads->sight.causal ? least(keys, heads->offset + first + count) : keys};
}

/* Where a head's columns begin in a row of the queries, keys, values or contexts. */
static size_t place(const work *w, int32_t row, int32_t head)
{
    return ((size_t)row * (size_t)w->heads.heads + (size_t)head) * w->size;
}

static size_t band_place(const work *w, band b)
{
    return place(w, w->heads.queries[b.sentence].first + b.first, b.head);
}

/* Copies one head's keys or values of one sentence, below the slot's. */
static void collect(const work *w, at_tensor all, at_tensor slot, at_span span, int32_t head,
                    at_tensor to)
{
    if (w->heads.weighting == AT_HEADS_SLOT)
        at_kernel->scale_rows(1, w->size, 1, slot.value + place(w, 0, head), 0, to.value, 0, false);
    if (span.count > 0)
        at_kernel->scale_rows(span.count, w->size, 1, all.value + place(w, span.first, head),
                              all.columns, at_value_row(to, w->slots), w->size, false);
}

static void collect_backward(const work *w, at_tensor all, at_tensor slot, at_span span,
                             int32_t head, at_tensor to)
{
    if (w->heads.weighting == AT_HEADS_SLOT)
        at_kernel->add_scaled(w->size, 1, to.gradient, slot.gradient + place(w, 0, head));
    if (span.count > 0)
        at_kernel->scale_rows(span.count, w->size, 1, at_gradient_row(to, w->slots), w->size,
                              all.gradient + place(w, span.first, head), all.columns, true);
    memset(to.gradient, 0, (w->slots + span.count) * w->size * sizeof(float));
}

static void collect_head(const work *w, int32_t sentence, int32_t head)
{
    collect(w, w->keys, w->heads.slot_key, w->heads.keys[sentence], head, w->head_keys);
    collect(w, w->values, w->heads.slot_value, w->heads.keys[sentence], head, w->head_values);
}

static void collect_queries(const work *w, band b)
{
    at_kernel->scale_rows(b.count, w->size, w->heads.scale, w->queries.value + band_place(w, b),
                          w->queries.columns, w->band_queries.value, w->size, false);
}

/* A head reads one short piece of each row, which the processor cannot foresee. So while it works
 * on a sentence, it asks for its share of the next one's rows. */
static void prefetch_next(const work *w, const float *all, const at_span *spans, int32_t sentence,
                          int32_t head)
{
    if (sentence + 1 == w->heads.sentences)
        return;
    const at_span next = spans[sentence + 1];
    const size_t share = next.count * w->size, first = place(w, next.first, 0) + head * share;
    for (size_t i = 0; i < share; i += LINE)
        at_prefetch(all, first + i);
}

static size_t bias_place(const at_heads *heads, band b, int32_t t, int32_t j)
{
    const size_t row = heads->bias.rows / 2 + j - (heads->offset + b.first + t);
    return row * (size_t)heads->heads + (size_t)b.head;
}

/* Here and below, `scores` is [b.keys, b.count] and has no slot. */
static void add_bias(const at_heads *heads, band b, float *scores)
{
    for (int32_t j = 0; j < b.keys; j++)
        for (int32_t t = 0; t < b.count; t++)
            *scores++ += heads->bias.value[bias_place(heads, b, t, j)];
}

static void add_bias_backward(const at_heads *heads, band b, const float *d_scores)
{
    for (int32_t t = 0; t < b.count; t++)
        for (int32_t j = 0; j < b.keys; j++)
            heads->bias.gradient[bias_place(heads, b, t, j)] += d_scores[j * b.count + t];
}

static void hide(const at_heads *heads, band b, float *scores)
{
    const int32_t position = heads->offset + b.first;
    if (heads->sight.window != 0) {
        for (int32_t j = 0; j < b.keys; j++)
            for (int32_t t = 0; t < b.count; t++)
                if (!at_sees(heads->sight, position + t, j))
                    scores[j * b.count + t] = -INFINITY;
    } else if (heads->sight.causal) {
        for (int32_t j = position + 1; j < b.keys; j++)
            for (int32_t t = 0; t < j - position; t++)
                scores[j * b.count + t] = -INFINITY;
    }
}

static void cap(const work *w, size_t n, float *scores)
{
    float *tanhs = w->tanhs != NULL ? w->tanhs + (scores - w->weights) : scores;
    at_kernel->line(n, 1 / w->heads.cap, 0, scores, tanhs);
    at_kernel->tanh(n, tanhs, tanhs);
    at_kernel->line(n, w->heads.cap, 0, tanhs, scores);
}

static void cap_backward(size_t n, const float *tanhs, float *d_scores)
{
    for (size_t i = 0; i < n; i++)
        d_scores[i] *= 1 - tanhs[i] * tanhs[i];
}

/* Writes the band's contexts, and leaves its weights in weights[slots + b.keys, b.count]. */
static void attend(const work *w, band b, head_memory memory, float *weights)
{
    const size_t keys = w->slots + b.keys, count = b.count, size = w->size;
    collect_queries(w, b);
    at_kernel->matmul(keys, count, size, memory.keys, at_transposed(w->band_queries.value, size),
                      weights, false);
    if (w->heads.cap != 0)
        cap(w, keys * count, weights);
    if (w->heads.bias.value != NULL)
        add_bias(&w->heads, b, weights + w->slots * count);
    hide(&w->heads, b, weights + w->slots * count);
    if (w->heads.weighting == AT_HEADS_SIGMOID) {
        at_kernel->line(keys * count, 1, w->heads.sigmoid_bias, weights, weights);
        at_kernel->sigmoid(keys * count, weights, weights);
    } else {
        at_kernel->softmax_columns(keys, count, weights);
    }
    at_kernel->matmul(count, size, keys, at_transposed(weights, count), memory.values,
                      w->band_contexts, false);
    at_kernel->scale_rows(count, size, 1, w->band_contexts, size,
                          w->contexts.value + band_place(w, b), w->contexts.columns, false);
}

/* With C = A V and E = Q K^T: dV = A^T dC, dA = dC V^T, dK = dE^T Q and dQ = dE K. */
static void attend_backward(const work *w, band b, const float *weights)
{
    const size_t keys = w->slots + b.keys, count = b.count, size = w->size;
    const size_t step = w->contexts.columns;
    const float *d_contexts = w->contexts.gradient + band_place(w, b);
    float *d = w->band_scratch;
    at_kernel->matmul(keys, size, count, at_stored(weights, count), at_stored(d_contexts, step),
                      w->head_values.gradient, true);
    at_kernel->matmul(keys, count, size, at_stored(w->head_values.value, size),
                      at_transposed(d_contexts, step), d, false);
    if (w->heads.weighting == AT_HEADS_SIGMOID)
        for (size_t i = 0; i < keys * count; i++)
            d[i] *= weights[i] * (1 - weights[i]);
    else
        at_kernel->softmax_columns_backward(keys, count, weights, d);
    if (w->heads.bias.value != NULL)
        add_bias_backward(&w->heads, b, d + w->slots * count);
    if (w->heads.cap != 0)
        cap_backward(keys * count, w->tanhs + (weights - w->weights), d);

    collect_queries(w, b);
    at_kernel->matmul(keys, size, count, at_stored(d, count),
                      at_stored(w->band_queries.value, size), w->head_keys.gradient, true);
    at_kernel->matmul(count, size, keys, at_transposed(d, count),
                      at_stored(w->head_keys.value, size), w->band_queries.gradient, false);
    at_kernel->scale_rows(count, size, w->heads.scale, w->band_queries.gradient, size,
                          w->queries.gradient + band_place(w, b), step, true);
}

static size_t band_size(const work *w, band b)
{
    return (size_t)(w->slots + b.keys) * (size_t)b.count;
}

static void multi_head_backward(const at_record *record)
{
    const work *w = record->saved;
    const at_heads *heads = &w->heads;
    const float *weights = w->weights;
    for (int32_t s = 0; s < heads->sentences; s++)
        for (int32_t h = 0; h < heads->heads; h++) {
            collect_head(w, s, h);
            prefetch_next(w, w->keys.value, heads->keys, s, h);
            prefetch_next(w, w->values.value, heads->keys, s, h);
            prefetch_next(w, w->queries.value, heads->queries, s, h);
            prefetch_next(w, w->contexts.gradient, heads->queries, s, h);
            for (int32_t first = 0; first < heads->queries[s].count; first += BAND) {
                const band b = band_at(heads, s, h, first);
                for (size_t i = 0; i < band_size(w, b); i += LINE)
                    at_prefetch(weights, 2 * band_size(w, b) + i);
                attend_backward(w, b, weights);
                weights += band_size(w, b);
            }
            prefetch_next(w, w->keys.gradient, heads->keys, s, h);
            prefetch_next(w, w->values.gradient, heads->keys, s, h);
            prefetch_next(w, w->queries.gradient, heads->queries, s, h);
            collect_backward(w, w->keys, heads->slot_key, heads->keys[s], h, w->head_keys);
            collect_backward(w, w->values, heads->slot_value, heads->keys[s], h, w->head_values);
        }
}

/* Adds a band's weights to what an observer will see. */
static void note(const work *w, band b, const float *weights, at_tensor seen, float *spare)
{
    for (int32_t t = 0; t < b.count; t++) {
        spare[b.first + t] = w->slots > 0 ? weights[t] : 0;
        for (int32_t j = 0; j < seen.columns; j++)
            at_value_row(seen, b.first + t)[j] =
                j < b.keys ? weights[(w->slots + j) * b.count + t] : 0;
    }
}

/* Every head of one sentence. Returns where the next sentence's weights go. */
static float *attend_sentence(const work *w, int32_t s, float *weights, bool learning)
{
    const at_heads *heads = &w->heads;
    const int32_t queries = heads->queries[s].count, keys = heads->keys[s].count;
    at_tape notes = {0};
    at_head seen = {.sentence = s, .values = at_rows(w->head_values, w->slots, keys)};
    float *spare = NULL;
    if (heads->observe != NULL) {
        seen.weights = at_output(&notes, queries, keys);
        seen.spare = spare = AT_NEW(&notes.arena, float, queries);
        seen.slot_value =
            w->slots > 0 ? w->head_values.value : AT_NEW(&notes.arena, float, w->size);
    }
    for (; seen.head < heads->heads; seen.head++) {
        collect_head(w, s, seen.head);
        for (int32_t first = 0; first < queries; first += BAND) {
            const band b = band_at(heads, s, seen.head, first);
            attend(w, b,
                   (head_memory){at_row_major(w->head_keys.value, w->size),
                                 at_row_major(w->head_values.value, w->size)},
                   weights);
            if (spare != NULL)
                note(w, b, weights, seen.weights, spare);
            weights += learning ? band_size(w, b) : 0;
        }
        if (heads->observe != NULL)
            heads->observe(&seen, heads->context);
    }
    at_tape_free(&notes);
    return weights;
}

bool at_reads_in_place(const at_tape *tape, const at_heads *heads)
{
    return !at_use_plain && !tape->learning && heads->observe == NULL &&
           !at_has_slot(heads->weighting);
}

/* One head of every sentence, with scratch memory of its own, so that heads may run at once. */
static void attend_in_place(void *context, int32_t head)
{
    work w = *(const work *)context;
    w.band_queries.value += head * (BAND * w.size);
    w.band_contexts += head * (BAND * w.size);
    float *weights = w.band_scratch + (size_t)head * BAND * w.most_keys;
    const size_t step = w.keys.columns, column = head / (w.queries.columns / step) * w.size;
    for (int32_t s = 0; s < w.heads.sentences; s++) {
        const int32_t row = w.heads.keys[s].first;
        const head_memory memory = {at_row_major(at_value_row(w.keys, row) + column, step),
                                    at_row_major(at_value_row(w.values, row) + column, step)};
        for (int32_t first = 0; first < w.heads.queries[s].count; first += BAND)
            attend(&w, band_at(&w.heads, s, head, first), memory, weights);
    }
}

static void make_room(at_tape *tape, work *w)
{
    const at_heads *heads = &w->heads;
    const int32_t size = (int32_t)w->size;
    int32_t most_keys = 0;
    size_t weights = 0;
    for (int32_t s = 0; s < heads->sentences; s++) {
        most_keys = heads->keys[s].count > most_keys ? heads->keys[s].count : most_keys;
        for (int32_t first = 0; first < heads->queries[s].count; first += BAND)
            weights += band_size(w, band_at(heads, s, 0, first)) * (size_t)heads->heads;
    }
    w->most_keys = w->slots + most_keys;
    const bool in_place = at_reads_in_place(tape, heads);
    const int32_t rows = BAND * (in_place ? heads->heads : 1);
    w->head_keys = at_input(tape, in_place ? 0 : w->most_keys, size, NULL);
    w->head_values = at_input(tape, in_place ? 0 : w->most_keys, size, NULL);
    w->band_queries = at_output(tape, rows, size);
    w->band_contexts = at_arena_take(&tape->arena, rows, w->size * sizeof(float));
    w->band_scratch = at_arena_take(&tape->arena, w->most_keys, rows * sizeof(float));
    w->weights =
        tape->learning ? at_arena_take(&tape->arena, weights, sizeof(float)) : w->band_scratch;
    if (tape->learning && heads->cap != 0)
        w->tanhs = at_arena_take(&tape->arena, weights, sizeof(float));
}

void at_heads_check(at_tensor queries, at_tensor keys, at_tensor values, const at_heads *heads)
{
    AT_REQUIRE(heads->sentences > 0 && heads->heads > 0 && queries.columns % heads->heads == 0);
    AT_REQUIRE(keys.columns == queries.columns && values.columns == queries.columns);
    AT_REQUIRE(keys.rows == values.rows);
    AT_REQUIRE(heads->offset >= 0 && heads->sight.window >= 0 && heads->sight.kept >= 0);
    AT_REQUIRE(heads->sight.global >= 0 && heads->cap >= 0);
    if (heads->weighting == AT_HEADS_SLOT)
        AT_REQUIRE(at_size(heads->slot_key) == (size_t)keys.columns &&
                   at_size(heads->slot_value) == (size_t)keys.columns);
    const bool biased = heads->bias.value != NULL;
    const int32_t reach = heads->bias.rows / 2;
    AT_REQUIRE(!biased || (heads->bias.rows % 2 == 1 && heads->bias.columns == heads->heads));
    int32_t rows = 0;
    for (int32_t s = 0; s < heads->sentences; s++) {
        const at_span asking = heads->queries[s], seen = heads->keys[s];
        AT_REQUIRE(asking.first == rows && asking.count >= 0);
        AT_REQUIRE(seen.first >= 0 && seen.count >= 0 && seen.count <= keys.rows - seen.first);
        AT_REQUIRE(!biased ||
                   (seen.count <= reach + 1 && heads->offset + asking.count <= reach + 1));
        rows += asking.count;
    }
    AT_REQUIRE(rows == queries.rows);
}

/* For the checks: the shape that shared keys or values would have if each head had its own. */
static at_tensor as_if_repeated(at_tensor x, at_tensor queries, const at_heads *heads)
{
    AT_REQUIRE(x.columns > 0 && queries.columns % x.columns == 0);
    AT_REQUIRE(heads->heads % (queries.columns / x.columns) == 0);
    x.columns = queries.columns;
    return x;
}

at_tensor at_multi_head(at_tape *tape, at_tensor queries, at_tensor keys, at_tensor values,
                        const at_heads *heads)
{
    if (at_use_plain)
        return at_multi_head_plain(tape, queries, keys, values, heads);
    const bool in_place = at_reads_in_place(tape, heads);
    at_heads_check(queries, in_place ? as_if_repeated(keys, queries, heads) : keys,
                   in_place ? as_if_repeated(values, queries, heads) : values, heads);
    AT_REQUIRE(keys.columns == values.columns);
    work *w = at_arena_zeros(&tape->arena, 1, WORK_BYTES);
    *w = (work){*heads,
                queries,
                keys,
                values,
                at_output(tape, queries.rows, queries.columns),
                .size = queries.columns / heads->heads,
                .slots = at_has_slot(heads->weighting)};
    make_room(tape, w);
    if (in_place)
        at_team_run(heads->team, heads->heads, attend_in_place, w);
    float *weights = w->weights;
    for (int32_t s = 0; s < heads->sentences; s++) {
        if (!in_place)
            weights = attend_sentence(w, s, weights, tape->learning);
        /* Masked pairs count too, as they do in the plain twin. */
        tape->multiply_adds += 2 * (uint64_t)(w->slots + heads->keys[s].count) *
                               (uint64_t)heads->queries[s].count * (uint64_t)queries.columns;
    }
    return at_recorded(
        tape, (at_record){multi_head_backward, w->contexts, queries, keys, values, .saved = w});
}
