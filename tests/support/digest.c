#include "support/digest.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "numerics/fail.h"

const char *const digest_names[DIGEST_KERNELS] = {"matmul",
                                                  "exp",
                                                  "log",
                                                  "tanh",
                                                  "sigmoid",
                                                  "line",
                                                  "add_scaled",
                                                  "add_product",
                                                  "sum",
                                                  "dot",
                                                  "max",
                                                  "gru",
                                                  "gru_backward",
                                                  "lstm",
                                                  "lstm_backward",
                                                  "adam",
                                                  "relu",
                                                  "relu_backward",
                                                  "gelu",
                                                  "gelu_backward",
                                                  "standardise",
                                                  "standardise_backward",
                                                  "multiply_add",
                                                  "softmax_columns",
                                                  "softmax_columns_backward",
                                                  "activate",
                                                  "affine",
                                                  "scale_rows",
                                                  "online_softmax",
                                                  "online_softmax_backward",
                                                  "pack",
                                                  "matmul_packed",
                                                  "combine",
                                                  "norm",
                                                  "norm_backward",
                                                  "exp_total",
                                                  "additive_backward",
                                                  "gelu_exact",
                                                  "gelu_exact_backward",
                                                  "silu",
                                                  "silu_backward",
                                                  "affine_packed",
                                                  "add_dots",
                                                  "gates",
                                                  "gates_backward",
                                                  "bias_rows",
                                                  "exp_rows",
                                                  "share_rows",
                                                  "exp_one",
                                                  "log_one"};

_Static_assert(sizeof(at_kernels) == (1 + DIGEST_KERNELS) * sizeof(void *), "a kernel is missing");

typedef enum { ORDINARY, SPECIAL, ZEROS, ANY_BITS, DIETS } diet;

enum { ARRAYS = 11, LONGEST = 67, ROOM = AT_GATES_SAVED * LONGEST + 9 };

static uint32_t next(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

static void fill(float *x, size_t n, diet kind, uint64_t *state)
{
    static const float special[] = {0,       -0.0f,    INFINITY, -INFINITY, NAN,   FLT_MAX,
                                    FLT_MIN, -FLT_MAX, 1e-42f,   -1e-42f,   88.7f, 88.8f,
                                    -86.8f,  -87,      10,       1000,      -1000, 1};
    for (size_t i = 0; i < n; i++) {
        const uint32_t bits = next(state);
        x[i] = (float)(bits >> 8) * 0x1p-21f - 4;
        if (kind == SPECIAL && bits % 8 == 0)
            x[i] = special[bits / 8 % AT_COUNT(special)];
        else if (kind == ZEROS)
            x[i] = bits % 8 == 0 ? 0 : -0.0f;
        else if (kind == ANY_BITS)
            memcpy(&x[i], &bits, sizeof bits);
    }
}

static void absorb(uint64_t *hash, const float *x, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        uint32_t bits = UINT32_MAX;
        if (!isnan(x[i]))
            memcpy(&bits, &x[i], sizeof bits);
        *hash = (*hash ^ *hash >> 29 ^ bits) * UINT64_C(0x100000001B3);
    }
}

static void digest_products(const at_kernels *path, diet kind, uint64_t *state, uint64_t *hash)
{
    static const size_t shapes[][3] = {{1, 1, 1},  {3, 5, 0},   {7, 17, 9},  {8, 24, 16},
                                       {5, 4, 13}, {13, 44, 8}, {200, 9, 3}, {2, 33, 259}};
    static float a[1 << 10], b[1 << 14], c[1 << 11];
    for (size_t s = 0; s < AT_COUNT(shapes); s++)
        for (int form = 0; form < 8; form++) {
            const size_t m = shapes[s][0], n = shapes[s][1], k = shapes[s][2];
            fill(a, m * k, kind, state);
            fill(b, k * n, kind, state);
            fill(c, m * n + 16, kind, state);
            path->matmul(m, n, k, form & 1 ? at_transposed(a, m) : at_stored(a, k),
                         form & 2 ? at_transposed(b, k) : at_stored(b, n), c, form & 4);
            absorb(hash, c, m * n + 16);
        }
}

static at_packed packed_from(const float *x, size_t n)
{
    static uint32_t words[ROOM];
    return (at_packed){3, n, n % 2, memcpy(words, x, sizeof words)};
}

/* Which of a row's tops holds the largest depends on the path. */
static void biased_tops(const at_kernels *path, size_t rows, size_t n, const float *bias, float *x,
                        float *largest)
{
    float tops[ROOM];
    for (size_t i = 0; i < ROOM; i++)
        tops[i] = -INFINITY;
    path->bias_rows(rows, n, bias, x, tops);
    for (size_t r = 0; r < rows; r++)
        largest[r] = path->max(AT_PARTIALS, tops + r * AT_PARTIALS);
}

/* Runs the kernel that has this place in digest_names. */
static void run(const at_kernels *path, size_t kernel, size_t n, float x[ARRAYS][ROOM])
{
    const at_gate_arrays value = {x[0], x[1], x[2], x[3], x[4]};
    const at_gate_arrays gradient = {x[5], x[6], x[7], x[8], x[9]};
    const at_gate_arrays either = {x[0], x[1], x[2], x[3], n % 3 == 0 ? x[4] : NULL};
    const at_norm_arrays norm = {x[0], x[1], x[2], x[3]}, norm_gradient = {x[4], x[5], x[6], x[7]};
    const at_adam_step step = {0.7f, 0.9f, 0.999f, 0.01f, 1e-8f};
    switch (kernel) {
    case 1: path->exp(n, x[0], x[1]); break;
    case 2: path->log(n, x[0], x[1]); break;
    case 3: path->tanh(n, x[0], x[1]); break;
    case 4: path->sigmoid(n, x[0], x[1]); break;
    case 5: path->line(n, x[2][0], x[2][1], x[0], x[1]); break;
    case 6: path->add_scaled(n, x[2][0], x[0], x[1]); break;
    case 7: path->add_product(n, x[0], x[1], x[2]); break;
    case 8: x[2][0] = path->sum(n, x[0]); break;
    case 9: x[2][0] = path->dot(n, x[0], x[1]); break;
    case 10: x[2][0] = path->max(n, x[0]); break;
    case 11: path->gru(n, value, x[10]); break;
    case 12: path->gru_backward(n, value, x[10], gradient); break;
    case 13: path->lstm(n, value, x[10]); break;
    case 14: path->lstm_backward(n, value, x[10], gradient); break;
    case 15: path->adam(n, step, x[0], x[1], x[2], x[3]); break;
    case 16: path->relu(n, x[0], x[1]); break;
    case 17: path->relu_backward(n, x[0], x[1], x[2]); break;
    case 18: path->gelu(n, x[0], x[1]); break;
    case 19: path->gelu_backward(n, x[0], x[1], x[2]); break;
    case 20: x[2][0] = path->standardise(n, n % 3 != 0, 1e-5f, x[0], x[1]); break;
    case 21: path->standardise_backward(n, n % 3 != 0, x[3][0], x[0], x[1], x[2]); break;
    case 22: path->multiply_add(n, x[0], x[1], x[2], x[3]); break;
    case 23: path->softmax_columns(n % 6, n, x[0]); break;
    case 24: path->softmax_columns_backward(n % 6, n, x[0], x[1]); break;
    case 25: path->activate(n, n % 3 != 0, x[0], x[1], x[2]); break;
    case 26: path->affine(2, n, 2, at_stored(x[0], 2), at_stored(x[1], n), x[2], x[3]); break;
    case 27: path->scale_rows(3, n, x[2][0], x[0], n % 5 * 20, x[1], n % 3 * 70, n % 7 < 4); break;
    case 28: path->online_softmax(n % 6, n, x[0], x[1], x[2], x[3]); break;
    case 29: path->online_softmax_backward(n % 6, n, x[0], x[1], x[2], x[3], x[4]); break;
    case 30: path->pack(n, 4, n % 2 ? at_stored(x[0], n) : at_transposed(x[0], 4), x[1]); break;
    case 31: path->matmul_packed(3, n, 4, at_stored(x[0], 4), x[1], x[2], n % 2); break;
    case 32: path->combine(n, x[0], x[3][0], x[1], x[2]); break;
    case 33: path->norm(n % 6, n, n % 4 != 0, 1e-5f, norm, x[9], x[10]); break;
    case 34: path->norm_backward(n % 6, n, n % 4 != 0, norm, x[9], x[10], norm_gradient); break;
    case 35: x[2][0] = path->exp_total(n, x[3][0], x[0], x[1]); break;
    case 36: path->additive_backward(n, x[5][0], x[0], x[1], x[2], x[3], x[4]); break;
    case 37: path->gelu_exact(n, x[0], x[1]); break;
    case 38: path->gelu_exact_backward(n, x[0], x[1], x[2]); break;
    case 39: path->silu(n, x[0], x[1]); break;
    case 40: path->silu_backward(n, x[0], x[1], x[2]); break;
    case 41: path->affine_packed(1 + n % 3, 0, n, x[0], packed_from(x[1], n), x[2], x[3]); break;
    case 42: path->add_dots(n % 6, n, x[0], x[1], x[2]); break;
    case 43: path->gates(LONGEST / (n + 1), n, either, x[10]); break;
    case 44: path->gates_backward(LONGEST / (n + 1), n, either, x[10], gradient); break;
    case 45: biased_tops(path, n % 6, n, x[0], x[1], x[2]); break;
    case 46: path->exp_rows(n % 6, n, x[0], x[1], memset(x[2], 0, sizeof x[2])); break;
    case 47: path->share_rows(n % 6, n, x[0], x[3][0], x[1], x[2]); break;
    case 48: x[1][0] = path->exp_one(x[0][0]); break;
    default: x[1][0] = path->log_one(x[0][0]); break;
    }
}

void digest_kernels(const at_kernels *path, uint64_t hashes[DIGEST_KERNELS])
{
    static float inputs[ARRAYS][ROOM], x[ARRAYS][ROOM];
    uint64_t state = 1;
    memset(hashes, 0, DIGEST_KERNELS * sizeof *hashes);
    for (diet kind = ORDINARY; kind < DIETS; kind++) {
        digest_products(path, kind, &state, &hashes[0]);
        for (size_t n = 0; n <= LONGEST; n++) {
            for (size_t i = 0; i < ARRAYS; i++)
                fill(inputs[i], ROOM, kind, &state);
            for (size_t kernel = 1; kernel < DIGEST_KERNELS; kernel++) {
                memcpy(x, inputs, sizeof x);
                run(path, kernel, n, x);
                for (size_t i = 0; i < ARRAYS; i++)
                    absorb(&hashes[kernel], x[i], ROOM);
            }
        }
    }
}
