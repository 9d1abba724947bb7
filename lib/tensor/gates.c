#include "tensor/gates.h"

#include "numerics/fail.h"
#include "numerics/kernel.h"

/* What the record has no field for. */
typedef struct {
    at_tensor memory; /* {0} for a GRU */
    float *gates;     /* [rows, AT_GATES_SAVED * units] */
} extras;

static at_gate_arrays values_of(const at_record *record)
{
    const extras *saved = record->saved;
    return (at_gate_arrays){record->a.value, record->b.value, record->c.value, record->output.value,
                            saved->memory.value};
}

/* Every reader of the new memory is later on the tape, so its gradient is complete by now. */
static void gates_backward(const at_record *record)
{
    const extras *saved = record->saved;
    const at_tensor hidden = record->output;
    const at_gate_arrays gradient = {record->a.gradient, record->b.gradient, record->c.gradient,
                                     hidden.gradient, saved->memory.gradient};
    at_kernel->gates_backward(hidden.rows, hidden.columns, values_of(record), saved->gates,
                              gradient);
}

static at_state gates(at_tape *tape, at_tensor drive, at_tensor recurrent, at_tensor previous,
                      bool lstm)
{
    const int32_t rows = previous.rows, units = previous.columns;
    AT_REQUIRE(drive.rows == rows && drive.columns == (lstm ? 4 : 3) * units);
    AT_REQUIRE(recurrent.rows == rows && recurrent.columns == drive.columns);

    extras *saved = AT_NEW(&tape->arena, extras, 1);
    saved->gates = at_arena_take(&tape->arena, at_size(previous), AT_GATES_SAVED * sizeof(float));
    if (lstm)
        saved->memory = at_output(tape, rows, units);
    const at_record record = {
        gates_backward, at_output(tape, rows, units), drive, recurrent, previous, .saved = saved};
    at_kernel->gates(rows, units, values_of(&record), saved->gates);
    return (at_state){at_recorded(tape, record), saved->memory};
}

at_state at_gru_fused(at_tape *tape, at_tensor drive, at_tensor recurrent, at_state previous)
{
    return gates(tape, drive, recurrent, previous.hidden, false);
}

at_state at_lstm_fused(at_tape *tape, at_tensor drive, at_tensor recurrent, at_state previous)
{
    return gates(tape, drive, recurrent, previous.memory, true);
}
