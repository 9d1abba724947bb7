/* The values that the operations compute, on examples small enough to work by hand. */
#include "support/check.h"

#include "tensor/arithmetic.h"
#include "tensor/shape.h"

TEST(products)
{
    at_tape tape = {0};
    const at_tensor x = TENSOR(&tape, 2, 3, 1, 2, 3, 4, 5, 6), bias = TENSOR(&tape, 1, 2, 10, 20);
    const at_tensor w = TENSOR(&tape, 3, 2, 1, 0, 0, 2, -1, 1);
    const at_tensor transposed = TENSOR(&tape, 2, 3, 1, 0, -1, 0, 2, 1);
    assert_values(at_matmul(&tape, x, w), 0, -2, 7, -2, 16);
    assert_int_equal(tape.multiply_adds, 12);
    assert_values(at_affine(&tape, x, w, bias), 0, 8, 27, 8, 36);
    assert_values(at_affine_transposed(&tape, x, transposed, bias), 0, 8, 27, 8, 36);
    assert_values(at_affine_transposed(&tape, x, transposed, (at_tensor){0}), 0, -2, 7, -2, 16);
    at_tape_free(&tape);
}

TEST(entry_by_entry)
{
    at_tape tape = {0};
    const at_tensor a = TENSOR(&tape, 1, 2, 1, -2), b = TENSOR(&tape, 1, 2, 3, 5);
    assert_values(at_add(&tape, a, b), 0, 4, 3);
    assert_values(at_subtract(&tape, a, b), 0, -2, -7);
    assert_values(at_multiply(&tape, a, b), 0, 3, -10);
    assert_values(at_scale(&tape, a, 0.5f), 0, 0.5, -1);
    assert_values(at_tanh(&tape, a), 1e-6, tanh(1), tanh(-2));
    assert_values(at_sigmoid(&tape, a), 1e-6, 1 / (1 + exp(-1)), 1 / (1 + exp(2)));
    assert_values(at_exp(&tape, a), 1e-6, exp(1), exp(-2));
    assert_values(at_sum(&tape, b), 0, 8);
    at_tape_free(&tape);
}

TEST(cutting_and_joining)
{
    at_tape tape = {0};
    const at_tensor x = TENSOR(&tape, 3, 2, 1, 2, 3, 4, 5, 6), right = at_columns(&tape, x, 1, 1);
    assert_values(right, 0, 2, 4, 6);
    assert_values(at_rows(x, 1, 2), 0, 3, 4, 5, 6);
    assert_values(at_gather(&tape, x, (int32_t[]){2, 0, 2}, 3), 0, 5, 6, 1, 2, 5, 6);
    assert_values(at_stack(&tape, (at_tensor[]){at_rows(x, 2, 1), x}, 2), 0, 5, 6, 1, 2, 3, 4, 5,
                  6);
    assert_values(at_join(&tape, right, x), 0, 2, 1, 2, 4, 3, 4, 6, 5, 6);
    at_tape_free(&tape);
}

TEST(cross_entropy_is_a_mean_in_nats_and_survives_extreme_logits)
{
    at_tape tape = {.learning = true};
    const at_tensor logits = TENSOR(&tape, 2, 3, 7, 7, 7, 1000, 0, -INFINITY);
    const at_tensor loss = at_cross_entropy(&tape, logits, (int32_t[]){0, 1});
    assert_values(loss, 1e-4, (log(3) + 1000) / 2);
    at_backward(&tape, loss);
    assert_values(((at_tensor){2, 3, .value = logits.gradient}), 1e-6, -1.0 / 3, 1.0 / 6, 1.0 / 6,
                  0.5, -0.5, 0);
    at_tape_free(&tape);
}

/* The answers lie at both ends of each block of words, and the last block is a short one. */
TEST(the_fused_loss_of_a_large_vocabulary_is_the_cross_entropy_of_its_logits)
{
    enum { ROWS = 7, WIDTH = 5, WORDS = 301 };
    const int32_t answers[ROWS] = {0, 127, 128, 255, 256, 300, 128};
    at_tape tape = {.learning = true}, other = {.learning = true};
    at_tensor inputs[2][3], losses[2];
    for (int fused = 0; fused < 2; fused++) {
        at_tape *on = fused ? &other : &tape;
        at_random random = test_stream("vocabulary");
        const at_tensor x = inputs[fused][0] = at_normal(on, ROWS, WIDTH, 1, &random);
        const at_tensor w = inputs[fused][1] = at_normal(on, WORDS, WIDTH, 1, &random);
        const at_tensor b = inputs[fused][2] = at_normal(on, 1, WORDS, 1, &random);
        b.value[200] = -INFINITY;
        /* exp overflows unless the shift is the largest logit of any block. */
        at_value_row(w, 3)[0] = at_value_row(w, 290)[1] = 200;
        losses[fused] = fused ? at_output_loss(on, x, w, b, answers)
                              : at_cross_entropy(on, at_affine_transposed(on, x, w, b), answers);
        at_backward(on, at_scale(on, losses[fused], 3));
    }
    assert_near(losses[1].value[0], losses[0].value[0], 1e-4);
    for (size_t t = 0; t < 3; t++)
        for (size_t i = 0; i < at_size(inputs[0][t]); i++)
            assert_near(inputs[1][t].gradient[i], inputs[0][t].gradient[i], 1e-4);
    at_tape_free(&tape);
    at_tape_free(&other);
}

TEST(argmax_takes_the_first_of_a_tie)
{
    at_tape tape = {0};
    const at_tensor x = TENSOR(&tape, 2, 3, -3, -2, -1, 0, 4, 4);
    assert_int_equal(at_argmax(x, 0), 2);
    assert_int_equal(at_argmax(x, 1), 1);
    at_tape_free(&tape);
}

TEST(dropout_zeroes_entries_independently_and_keeps_the_mean)
{
    enum { N = 40000 };
    at_random random = test_stream("dropout");
    at_tape tape = {.dropout = &random};
    const at_tensor ones = at_exp(&tape, at_input(&tape, 1, N, NULL));
    const at_tensor y = at_dropout(&tape, ones, 0.25f), again = at_dropout(&tape, ones, 0.25f);
    double zeros = 0, neighbours = 0, repeats = 0;
    for (size_t i = 0; i < N; i++) {
        assert_true(y.value[i] == 0 || y.value[i] == 1 / 0.75f);
        zeros += y.value[i] == 0;
        neighbours += y.value[i] == 0 && y.value[i ^ 1] == 0;
        repeats += y.value[i] == 0 && again.value[i] == 0;
    }
    assert_near(zeros / N, 0.25, 0.01);
    assert_near(neighbours / N, 0.25 * 0.25, 0.01);
    assert_near(repeats / N, 0.25 * 0.25, 0.01);

    assert_same_floats(at_dropout(&tape, ones, 0).value, ones.value, N);
    tape.dropout = NULL;
    assert_same_floats(at_dropout(&tape, ones, 0.25f).value, ones.value, N);
    at_tape_free(&tape);
}

TEST(a_reset_tape_remembers_nothing)
{
    at_tape tape = {.learning = true};
    for (int step = 0; step < 2; step++) {
        const at_tensor x = TENSOR(&tape, 1, 1, 3);
        at_backward(&tape, at_matmul(&tape, x, x));
        assert_true(x.gradient[0] == 6);
        assert_int_equal(tape.multiply_adds, 1);
        at_tape_reset(&tape);
    }
    at_tape_free(&tape);
}

TEST(a_tape_that_is_not_learning_records_nothing)
{
    at_tape tape = {0};
    assert_null(at_tanh(&tape, TENSOR(&tape, 1, 1, 3)).gradient);
    assert_null(tape.last);
    at_tape_free(&tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products),
        cmocka_unit_test(entry_by_entry),
        cmocka_unit_test(cutting_and_joining),
        cmocka_unit_test(cross_entropy_is_a_mean_in_nats_and_survives_extreme_logits),
        cmocka_unit_test(the_fused_loss_of_a_large_vocabulary_is_the_cross_entropy_of_its_logits),
        cmocka_unit_test(argmax_takes_the_first_of_a_tie),
        cmocka_unit_test(dropout_zeroes_entries_independently_and_keeps_the_mean),
        cmocka_unit_test(a_reset_tape_remembers_nothing),
        cmocka_unit_test(a_tape_that_is_not_learning_records_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
