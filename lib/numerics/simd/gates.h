/* The gates of the GRU and the LSTM, fused. Their plain twins are in plain/cells.c.
 * Part of simd/kernels.h. */

/* Where a loop over the units has got to. An array of gates is one block of `units` for each. */
typedef struct {
    size_t units, i;
} cursor;

INLINE vec get(cursor at, const float *array, size_t block)
{
    return load(array + block * at.units + at.i, at.units - at.i);
}

INLINE void put(cursor at, float *array, size_t block, vec x)
{
    store(array + block * at.units + at.i, at.units - at.i, x);
}

INLINE void accumulate(cursor at, float *array, size_t block, vec x)
{
    add_to(array + block * at.units + at.i, at.units - at.i, x);
}

INLINE vec gate_input(cursor at, at_gate_arrays value, size_t gate)
{
    return get(at, value.drive, gate) + get(at, value.recurrent, gate);
}

INLINE void gate_input_backward(cursor at, at_gate_arrays gradient, size_t gate, vec d_input)
{
    accumulate(at, gradient.drive, gate, d_input);
    accumulate(at, gradient.recurrent, gate, d_input);
}

/* The first `count` gates. */
INLINE void sigmoid_gates(size_t units, size_t count, at_gate_arrays value, float *saved)
{
    for (cursor at = {count * units, 0}; at.i < at.units; at.i += LANES)
        put(at, saved, 0, sigmoid_of(gate_input(at, value, 0)));
}

enum { RESET, KEEP, CANDIDATE };

INLINE void gru_hidden(size_t units, at_gate_arrays value, float *saved)
{
    for (cursor at = {units, 0}; at.i < units; at.i += LANES) {
        const vec recalled = get(at, saved, RESET) * get(at, value.recurrent, CANDIDATE);
        const vec candidate = tanh_of(get(at, value.drive, CANDIDATE) + recalled);
        const vec difference = get(at, value.previous, 0) - candidate;
        put(at, saved, CANDIDATE, candidate);
        put(at, value.hidden, 0, candidate + get(at, saved, KEEP) * difference);
    }
}

static TARGET void gru_backward(size_t units, at_gate_arrays value, const float *saved,
                                at_gate_arrays gradient)
{
    for (cursor at = {units, 0}; at.i < units; at.i += LANES) {
        const vec reset = get(at, saved, RESET), keep = get(at, saved, KEEP);
        const vec candidate = get(at, saved, CANDIDATE), d_hidden = get(at, gradient.hidden, 0);
        const vec d_candidate = d_hidden * (1 - keep) * (1 - candidate * candidate);
        const vec d_reset = d_candidate * get(at, value.recurrent, CANDIDATE);
        const vec d_keep = d_hidden * (get(at, value.previous, 0) - candidate);
        gate_input_backward(at, gradient, RESET, d_reset * reset * (1 - reset));
        gate_input_backward(at, gradient, KEEP, d_keep * keep * (1 - keep));
        accumulate(at, gradient.drive, CANDIDATE, d_candidate);
        accumulate(at, gradient.recurrent, CANDIDATE, d_candidate * reset);
        accumulate(at, gradient.previous, 0, d_hidden * keep);
    }
}

enum { WRITE, RETAIN, SHOW, CONTENT, SQUASHED };

INLINE void lstm_memory(size_t units, at_gate_arrays value, float *saved)
{
    for (cursor at = {units, 0}; at.i < units; at.i += LANES) {
        const vec content = tanh_of(gate_input(at, value, CONTENT));
        const vec retained = get(at, saved, RETAIN) * get(at, value.previous, 0);
        put(at, saved, CONTENT, content);
        put(at, value.memory, 0, retained + get(at, saved, WRITE) * content);
    }
}

INLINE void lstm_hidden(size_t units, at_gate_arrays value, float *saved)
{
    for (cursor at = {units, 0}; at.i < units; at.i += LANES) {
        const vec squashed = tanh_of(get(at, value.memory, 0));
        put(at, saved, SQUASHED, squashed);
        put(at, value.hidden, 0, get(at, saved, SHOW) * squashed);
    }
}

static TARGET void lstm_backward(size_t units, at_gate_arrays value, const float *saved,
                                 at_gate_arrays gradient)
{
    for (cursor at = {units, 0}; at.i < units; at.i += LANES) {
        const vec write = get(at, saved, WRITE), retain = get(at, saved, RETAIN);
        const vec show = get(at, saved, SHOW), content = get(at, saved, CONTENT);
        const vec squashed = get(at, saved, SQUASHED), d_hidden = get(at, gradient.hidden, 0);
        const vec d_memory =
            get(at, gradient.memory, 0) + d_hidden * show * (1 - squashed * squashed);
        const vec d_retain = d_memory * get(at, value.previous, 0);
        gate_input_backward(at, gradient, WRITE, d_memory * content * write * (1 - write));
        gate_input_backward(at, gradient, RETAIN, d_retain * retain * (1 - retain));
        gate_input_backward(at, gradient, SHOW, d_hidden * squashed * show * (1 - show));
        gate_input_backward(at, gradient, CONTENT, d_memory * write * (1 - content * content));
        accumulate(at, gradient.previous, 0, d_memory * retain);
    }
}

INLINE at_gate_arrays row_of(at_gate_arrays all, size_t units, bool has_memory, size_t r)
{
    const size_t wide = r * units * (has_memory ? 4 : 3), narrow = r * units;
    return (at_gate_arrays){all.drive + wide, all.recurrent + wide, all.previous + narrow,
                            all.hidden + narrow, has_memory ? all.memory + narrow : NULL};
}

/* Each step is taken for a few rows before the next, since one row alone is a chain of waits. */
INLINE void gate_rows(size_t rows, size_t units, bool has_memory, at_gate_arrays all, float *saved)
{
    enum { FEW = 4 };
    const size_t step = AT_GATES_SAVED * units, sigmoids = has_memory ? CONTENT : CANDIDATE;
    for (size_t first = 0; first < rows; first += FEW) {
        const size_t end = smaller(rows, first + FEW);
        for (size_t r = first; r < end; r++)
            sigmoid_gates(units, sigmoids, row_of(all, units, has_memory, r), saved + r * step);
        for (size_t r = first; r < end && !has_memory; r++)
            gru_hidden(units, row_of(all, units, false, r), saved + r * step);
        for (size_t r = first; r < end && has_memory; r++)
            lstm_memory(units, row_of(all, units, true, r), saved + r * step);
        for (size_t r = first; r < end && has_memory; r++)
            lstm_hidden(units, row_of(all, units, true, r), saved + r * step);
    }
}

static TARGET void gates(size_t rows, size_t units, at_gate_arrays value, float *saved)
{
    if (value.memory != NULL)
        gate_rows(rows, units, true, value, saved);
    else
        gate_rows(rows, units, false, value, saved);
}

static TARGET __attribute__((flatten)) void gates_backward(size_t rows, size_t units,
                                                           at_gate_arrays value, const float *saved,
                                                           at_gate_arrays gradient)
{
    for (size_t r = 0; r < rows; r++, saved += AT_GATES_SAVED * units)
        if (value.memory != NULL)
            lstm_backward(units, row_of(value, units, true, r), saved,
                          row_of(gradient, units, true, r));
        else
            gru_backward(units, row_of(value, units, false, r), saved,
                         row_of(gradient, units, false, r));
}

static TARGET void gru(size_t units, at_gate_arrays value, float *saved)
{
    value.memory = NULL;
    gates(1, units, value, saved);
}

static TARGET void lstm(size_t units, at_gate_arrays value, float *saved)
{
    gates(1, units, value, saved);
}
