/* Scores, weights and weighted sums: reference values, masks, and derivatives in closed form. */
#include "support/check.h"

#include "attention/lookup.h"
#include "tensor/arithmetic.h"
#include "tensor/shape.h"

static const double four_places = 5e-5;

static at_tensor softmax(at_tape *tape, at_tensor scores)
{
    return at_softmax(tape, scores, at_mask_none(tape, scores.rows, scores.columns));
}

TEST(softmax_gives_the_reference_values)
{
    at_tape tape = {0};
    assert_values(softmax(&tape, TENSOR(&tape, 1, 3, 2, 0.5f, 1)), four_places, 0.6285, 0.1402,
                  0.2312);
    at_tape_free(&tape);
}

TEST(extreme_scores_give_exact_weights_and_finite_gradients)
{
    at_tape tape = {.learning = true};
    const at_tensor scores = TENSOR(&tape, 4, 3, 1000, 1000, -INFINITY, -INFINITY, -1000, -1000,
                                    3e38f, -3e38f, 0, -INFINITY, -INFINITY, -INFINITY);
    const at_tensor weights = softmax(&tape, scores);
    assert_values(weights, 0, 0.5, 0.5, 0, 0, 0.5, 0.5, 1, 0, 0, 0, 0, 0);
    at_backward(&tape, at_sum(&tape, at_columns(&tape, weights, 1, 1)));
    assert_values(((at_tensor){4, 3, .value = scores.gradient}), 0, -0.25, 0.25, 0, 0, 0.25, -0.25,
                  0, 0, 0, 0, 0, 0);
    at_tape_free(&tape);
}

/* The first query sees two keys, and the second none. */
static const at_mask ragged = {(const at_span[]){{1, 2}, {0, 0}}, 3};

TEST(whatever_the_padding_holds_it_gets_no_weight_and_no_gradient)
{
    at_tensor (*const weightings[])(at_tape *, at_tensor, at_mask) = {at_softmax, at_normalise,
                                                                      at_masked};
    const double expected[][2] = {{1 / (1 + exp(4)), 1 / (1 + exp(-4))}, {-0.25, 0.75}, {-1, 3}};
    for (size_t w = 0; w < AT_COUNT(weightings); w++) {
        at_tape tape = {.learning = true};
        const at_tensor scores = TENSOR(&tape, 2, 3, -1, 3, NAN, 1000, INFINITY, NAN);
        const at_tensor values = TENSOR(&tape, 4, 1, NAN, 10, 20, NAN);
        const at_tensor weights = weightings[w](&tape, scores, ragged);
        const at_tensor contexts = at_weighted_sum(&tape, weights, values, ragged);
        assert_values(weights, 1e-6, expected[w][0], expected[w][1], 0, 0, 0, 0);
        assert_values(contexts, 1e-5, 10 * expected[w][0] + 20 * expected[w][1], 0);
        at_backward(&tape, at_sum(&tape, contexts));
        assert_true(fabsf(scores.gradient[0]) > 0 && fabsf(scores.gradient[1]) > 0);
        for (size_t i = 2; i < at_size(scores); i++)
            assert_true(weights.value[i] == 0 && scores.gradient[i] == 0);
        assert_true(values.gradient[0] == 0 && values.gradient[3] == 0);
        at_tape_free(&tape);
    }
}

TEST(a_query_scores_only_its_own_span)
{
    at_tape tape = {0};
    const at_tensor queries = TENSOR(&tape, 2, 1, 2, 5),
                    keys = TENSOR(&tape, 4, 1, NAN, -1, -3, NAN);
    assert_values(at_dot_scores(&tape, queries, keys, ragged), 0, -2, -6, 0, 0, 0, 0);
    assert_int_equal(tape.multiply_adds, 2);
    assert_values(at_additive_scores(&tape, queries, keys, TENSOR(&tape, 1, 1, 3), ragged), 1e-6,
                  3 * tanh(1), 3 * tanh(-1), 0, 0, 0, 0);
    at_tape_free(&tape);
}

TEST(normalising_zeros_gives_zeros)
{
    at_tape tape = {.learning = true};
    const at_tensor scores = at_input(&tape, 2, 3, NULL);
    const at_tensor weights = at_normalise(&tape, scores, ragged);
    at_backward(&tape, at_sum(&tape, weights));
    for (size_t i = 0; i < at_size(scores); i++)
        assert_true(weights.value[i] == 0 && scores.gradient[i] == 0);
    at_tape_free(&tape);
}

/* dp_i/ds_j = p_i (delta_ij - p_j) */
TEST(the_jacobian_of_softmax)
{
    enum { N = 5 };
    for (int32_t i = 0; i < N; i++) {
        at_random random = test_stream("jacobian");
        at_tape tape = {.learning = true};
        const at_tensor s = at_normal(&tape, 1, N, 1, &random), p = softmax(&tape, s);
        at_backward(&tape, at_columns(&tape, p, i, 1));
        for (int32_t j = 0; j < N; j++)
            assert_near(s.gradient[j], p.value[i] * ((i == j ? 1.0 : 0.0) - p.value[j]), 1e-7);
        at_tape_free(&tape);
    }
}

/* With the keys as values, dc/dh_j = a_j (I + (h_j - c) q^T). */
TEST(the_jacobian_of_the_context)
{
    enum { KEYS = 4, D = 3 };
    for (int32_t r = 0; r < D; r++) {
        at_random random = test_stream("context");
        at_tape tape = {.learning = true};
        const at_mask mask = at_mask_none(&tape, 1, KEYS);
        const at_tensor q = at_normal(&tape, 1, D, 1, &random);
        const at_tensor h = at_normal(&tape, KEYS, D, 1, &random);
        const at_tensor a = softmax(&tape, at_dot_scores(&tape, q, h, mask));
        const at_tensor c = at_weighted_sum(&tape, a, h, mask);
        at_backward(&tape, at_columns(&tape, c, r, 1));
        for (int32_t j = 0; j < KEYS; j++)
            for (int32_t d = 0; d < D; d++) {
                const double through_score = (at_value_row(h, j)[r] - c.value[r]) * q.value[d];
                assert_near(at_gradient_row(h, j)[d], a.value[j] * ((r == d) + through_score),
                            1e-6);
            }
        at_tape_free(&tape);
    }
}

TEST(dot_scores_spread_as_the_root_of_the_dimension)
{
    enum { N = 1000 };
    const struct {
        int32_t d_k;
        double sd;
    } references[] = {{8, 2.83}, {64, 8}, {512, 22.63}};
    at_random random = test_stream("spread");
    at_tape tape = {0};
    for (size_t r = 0; r < AT_COUNT(references); r++) {
        double squares = 0;
        for (int i = 0; i < N; i++) {
            const at_tensor q = at_normal(&tape, 1, references[r].d_k, 1, &random);
            const at_tensor k = at_normal(&tape, 1, references[r].d_k, 1, &random);
            squares += pow(at_dot_scores(&tape, q, k, at_mask_none(&tape, 1, 1)).value[0], 2);
            at_tape_reset(&tape);
        }
        assert_near(sqrt(squares / N) / references[r].sd, 1, 0.1);
    }
    at_tape_free(&tape);
}

TEST(a_query_that_is_also_a_key_sums_its_gradient_key_by_key)
{
    enum { N = 5, D = 19 };
    at_random random = test_stream("own key");
    at_tape tape = {.learning = true};
    const at_tensor x = at_normal(&tape, N, D, 1, &random), dy = at_normal(&tape, N, N, 1, &random);
    const at_tensor scores = at_dot_scores(&tape, x, x, at_mask_none(&tape, N, N));
    at_backward(&tape, at_sum(&tape, at_multiply(&tape, scores, dy)));
    float expected[N][D] = {{0}};
    for (int32_t i = 0; i < N; i++)
        for (int32_t j = 0; j < N; j++)
            for (int32_t c = 0; c < D; c++) {
                expected[i][c] = fmaf(dy.value[i * N + j], x.value[j * D + c], expected[i][c]);
                expected[j][c] = fmaf(dy.value[i * N + j], x.value[i * D + c], expected[j][c]);
            }
    assert_same_floats(x.gradient, expected, N * D);
    at_tape_free(&tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(softmax_gives_the_reference_values),
        cmocka_unit_test(extreme_scores_give_exact_weights_and_finite_gradients),
        cmocka_unit_test(whatever_the_padding_holds_it_gets_no_weight_and_no_gradient),
        cmocka_unit_test(a_query_scores_only_its_own_span),
        cmocka_unit_test(normalising_zeros_gives_zeros),
        cmocka_unit_test(the_jacobian_of_softmax),
        cmocka_unit_test(the_jacobian_of_the_context),
        cmocka_unit_test(dot_scores_spread_as_the_root_of_the_dimension),
        cmocka_unit_test(a_query_that_is_also_a_key_sums_its_gradient_key_by_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
