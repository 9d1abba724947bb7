/* Recurrent cells, and the packing of the sentences that they read. */
#include "support/check.h"

#include <string.h>

#include "model/cell.h"
#include "tensor/arithmetic.h"
#include "tensor/shape.h"

TEST(packing_sorts_longest_first_and_keeps_ties_in_order)
{
    at_arena arena = {0};
    const at_packing packing = at_pack(&arena, (int32_t[]){2, 1, 4, 2}, 4);
    assert_true(packing.count == 4 && packing.steps == 4 && packing.rows == 9);
    assert_memory_equal(packing.order, ((int32_t[]){2, 0, 3, 1}), 4 * sizeof(int32_t));
    assert_memory_equal(packing.place, ((int32_t[]){1, 3, 0, 2}), 4 * sizeof(int32_t));
    assert_memory_equal(packing.active, ((int32_t[]){4, 3, 1, 1}), 4 * sizeof(int32_t));
    assert_memory_equal(packing.first, ((int32_t[]){0, 4, 7, 8}), 4 * sizeof(int32_t));
    assert_int_equal(at_packed_row(&packing, 3, 1), 6);
    at_arena_free(&arena);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

/* One unit, with h = 0.5 and m = -2. */
TEST(each_cell_follows_its_equations)
{
    const double drive[] = {1, 2, 3, 4}, recurrent[] = {-0.25, -0.75, -1.25, -1.75};
    double both[4];
    for (size_t g = 0; g < 4; g++)
        both[g] = drive[g] + recurrent[g];
    const double candidate = tanh(drive[2] + sigmoid(both[0]) * recurrent[2]);
    const double memory = sigmoid(both[1]) * -2 + sigmoid(both[0]) * tanh(both[3]);
    const double hidden[] = {
        [AT_RNN] = tanh(both[0]),
        [AT_GRU] = sigmoid(both[1]) * 0.5 + (1 - sigmoid(both[1])) * candidate,
        [AT_LSTM] = sigmoid(both[2]) * tanh(memory),
    };
    at_tape tape = {0};
    for (at_cell_kind kind = AT_RNN; kind <= AT_LSTM; kind++) {
        const int32_t gates = (int32_t[]){1, 3, 4}[kind];
        const at_cell cell = {
            kind, .recurrent = at_input(&tape, 1, gates, (float[]){-0.5f, -1.5f, -2.5f, -3.5f})};
        const at_state previous = {TENSOR(&tape, 1, 1, 0.5f), TENSOR(&tape, 1, 1, -2)};
        const at_state next =
            at_cell_step(&tape, &cell, at_input(&tape, 1, gates, (float[]){1, 2, 3, 4}), previous);
        assert_values(next.hidden, 1e-6, hidden[kind]);
        if (kind == AT_LSTM)
            assert_values(next.memory, 1e-6, memory);
    }
    at_tape_free(&tape);
}

enum { INPUTS = 5, UNITS = 19 };

typedef at_state stepper(at_tape *, const at_cell *, at_tensor, at_state);

/* Three steps on a shrinking batch, and back. Returns the last state. */
static at_tensor differentiate(at_tape *tape, const at_cell *cell, stepper *step)
{
    at_random random = test_stream("steps");
    at_state state = at_cell_start(tape, cell, 4);
    for (int32_t rows = 4; rows >= 2; rows--) {
        const at_tensor inputs = at_normal(tape, rows, INPUTS, 1, &random);
        state = step(tape, cell, at_cell_drive(tape, cell, inputs), state);
    }
    const at_tensor last =
        cell->kind == AT_LSTM ? at_join(tape, state.hidden, state.memory) : state.hidden;
    const at_tensor mixture = at_normal(tape, last.rows, last.columns, 1, &random);
    at_backward(tape, at_sum(tape, at_multiply(tape, last, mixture)));
    return last;
}

TEST(fused_cells_agree_with_their_plain_twins)
{
    for (at_cell_kind kind = AT_RNN; kind <= AT_LSTM; kind++) {
        at_parameters parameters[2] = {{.random = test_stream("cell")},
                                       {.random = test_stream("cell")}};
        at_tape tapes[2] = {{.learning = true}, {.learning = true}};
        at_cell cells[2];
        for (size_t i = 0; i < 2; i++)
            at_cell_init(&cells[i], &parameters[i], "cell",
                         (at_cell_settings){kind, INPUTS, UNITS, 1.5f, 1});
        const at_tensor fused = differentiate(&tapes[0], &cells[0], at_cell_step);
        const at_tensor plain = differentiate(&tapes[1], &cells[1], at_cell_step_plain);
        assert_int_equal(at_size(fused), at_size(plain));
        for (size_t i = 0; i < at_size(fused); i++)
            assert_near(fused.value[i], plain.value[i], 1e-6);
        for (size_t i = 0; i < parameters[0].count; i++)
            assert_near(parameters[0].gradients[i], parameters[1].gradients[i], 1e-5);
        for (size_t i = 0; i < 2; i++) {
            at_tape_free(&tapes[i]);
            at_parameters_free(&parameters[i]);
        }
    }
}

TEST(a_ready_cell_gives_the_same_bits)
{
    for (at_cell_kind kind = AT_RNN; kind <= AT_LSTM; kind++) {
        at_parameters parameters = {.random = test_stream("cell")};
        at_tape tape = {.learning = true};
        at_cell cell;
        at_cell_init(&cell, &parameters, "cell", (at_cell_settings){kind, INPUTS, UNITS, 1.5f, 1});
        const at_tensor expected = differentiate(&tape, &cell, at_cell_step);
        const float *gradients =
            at_save(&tape, parameters.gradients, parameters.count, sizeof(float));
        memset(parameters.gradients, 0, parameters.count * sizeof(float));

        at_tape other = {.learning = true};
        const at_cell ready = at_cell_ready(&other, &cell, 4);
        const at_tensor found = differentiate(&other, &ready, at_cell_step);
        assert_same_floats(found.value, expected.value, at_size(expected));
        assert_same_floats(parameters.gradients, gradients, parameters.count);
        assert_int_equal(other.multiply_adds, tape.multiply_adds);
        at_tape_free(&other);
        at_tape_free(&tape);
        at_parameters_free(&parameters);
    }
}

/* The gradient of the recurrent weights is added up some steps at a time. */
TEST(a_ready_cell_gives_the_same_bits_over_many_steps_of_a_shrinking_batch)
{
    static const int32_t batches[][9] = {{48, 48, 47, 30, 19, 19, 2, 1, 1},
                                         {130, 130, 70, 60, 60, 9, 9, 9, 9}};
    for (size_t b = 0; b < AT_COUNT(batches); b++) {
        at_parameters parameters[2] = {{.random = test_stream("cell")},
                                       {.random = test_stream("cell")}};
        at_cell cells[2];
        for (int ready = 0; ready < 2; ready++) {
            at_random random = test_stream("steps");
            at_tape tape = {.learning = true};
            at_cell_init(&cells[ready], &parameters[ready], "cell",
                         (at_cell_settings){b == 0 ? AT_GRU : AT_LSTM, INPUTS, UNITS, 1.5f, 1});
            const at_cell cell =
                ready ? at_cell_ready(&tape, &cells[ready], batches[b][0]) : cells[ready];
            at_state now = at_cell_start(&tape, &cell, batches[b][0]);
            at_tensor loss = at_input(&tape, 1, 1, NULL);
            for (size_t t = 0; t < AT_COUNT(batches[b]); t++) {
                const at_tensor inputs = at_normal(&tape, batches[b][t], INPUTS, 1, &random);
                now = at_cell_step(&tape, &cell, at_cell_drive(&tape, &cell, inputs), now);
                loss = at_add(&tape, loss, at_sum(&tape, now.hidden));
            }
            at_backward(&tape, loss);
            at_tape_free(&tape);
        }
        assert_true(cells[0].recurrent.gradient[0] != 0);
        assert_same_floats(parameters[1].gradients, parameters[0].gradients, parameters[0].count);
        at_parameters_free(&parameters[0]);
        at_parameters_free(&parameters[1]);
    }
}

TEST(repeated_words_drive_a_cell_as_they_would_one_by_one)
{
    const int32_t words[] = {2, 0, 2, 3, 0};
    at_random random = test_stream("repeated");
    at_tape tape = {0};
    const at_tensor inputs = at_gather(&tape, at_normal(&tape, 4, INPUTS, 1, &random), words, 5);
    const at_tensor weights = at_normal(&tape, INPUTS, UNITS, 1, &random);
    const at_tensor bias = at_normal(&tape, 1, UNITS, 1, &random);
    const at_tensor expected = at_affine(&tape, inputs, weights, bias);
    const at_tensor found = at_affine_repeated(&tape, inputs, weights, bias, words, 4);
    assert_same_floats(found.value, expected.value, at_size(expected));
    at_tape_free(&tape);
}

TEST(a_large_keep_bias_holds_the_state)
{
    for (at_cell_kind kind = AT_GRU; kind <= AT_LSTM; kind++) {
        at_parameters parameters = {0};
        at_tape tape = {0};
        at_cell cell;
        at_cell_init(&cell, &parameters, "cell", (at_cell_settings){kind, 1, 2, .keep_bias = 30});
        const at_tensor held = TENSOR(&tape, 1, 2, 0.3f, -0.8f);
        const at_tensor drive = at_cell_drive(&tape, &cell, TENSOR(&tape, 1, 1, 1));
        const at_state next = at_cell_step(&tape, &cell, drive, (at_state){held, held});
        assert_values(kind == AT_GRU ? next.hidden : next.memory, 1e-6, 0.3, -0.8);
        at_tape_free(&tape);
        at_parameters_free(&parameters);
    }
}

TEST(reading_a_packed_batch_is_stepping_through_each_sentence)
{
    const int32_t lengths[] = {2, 1, 4};
    for (at_cell_kind kind = AT_RNN; kind <= AT_LSTM; kind++) {
        at_random random = test_stream("read");
        at_parameters parameters = {.random = random};
        at_tape tape = {0};
        at_cell cell;
        at_cell_init(&cell, &parameters, "cell", (at_cell_settings){kind, INPUTS, UNITS, 1, 1});
        const at_packing packing = at_pack(&tape.arena, lengths, 3);
        const at_tensor inputs = at_normal(&tape, packing.rows, INPUTS, 1, &random);
        const at_state all = at_cell_read(&tape, &cell, inputs, &packing);
        for (int32_t s = 0; s < 3; s++) {
            at_state alone = at_cell_start(&tape, &cell, 1);
            for (int32_t t = 0; t < lengths[s]; t++) {
                const int32_t row = at_packed_row(&packing, s, t);
                const at_tensor drive = at_cell_drive(&tape, &cell, at_rows(inputs, row, 1));
                alone = at_cell_step(&tape, &cell, drive, alone);
                assert_same_floats(at_value_row(all.hidden, row), alone.hidden.value, UNITS);
                if (kind == AT_LSTM)
                    assert_same_floats(at_value_row(all.memory, row), alone.memory.value, UNITS);
            }
        }
        at_tape_free(&tape);
        at_parameters_free(&parameters);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_sorts_longest_first_and_keeps_ties_in_order),
        cmocka_unit_test(each_cell_follows_its_equations),
        cmocka_unit_test(fused_cells_agree_with_their_plain_twins),
        cmocka_unit_test(a_ready_cell_gives_the_same_bits),
        cmocka_unit_test(a_ready_cell_gives_the_same_bits_over_many_steps_of_a_shrinking_batch),
        cmocka_unit_test(repeated_words_drive_a_cell_as_they_would_one_by_one),
        cmocka_unit_test(a_large_keep_bias_holds_the_state),
        cmocka_unit_test(reading_a_packed_batch_is_stepping_through_each_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
