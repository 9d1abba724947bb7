#include "tensor/optimiser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "numerics/fail.h"
#include "numerics/kernel.h"

const char *const at_method_names[] = {"adam", "sgd", NULL};

/* The defaults of Kingma and Ba 2015. */
static const float beta1 = 0.9f, beta2 = 0.999f, epsilon = 1e-8f;

/* On whole cache lines, as the parameters are. */
static float *zeros(size_t count)
{
    const size_t bytes = (count * sizeof(float) / 64 + 1) * 64;
    float *block = aligned_alloc(64, bytes);
    if (block == NULL)
        at_fail("out of memory, asking for %zu bytes", bytes);
    return memset(block, 0, bytes);
}

static void adam(at_optimiser *optimiser, at_parameters *parameters, float rate, float scale)
{
    if (optimiser->mean == NULL) {
        optimiser->mean = zeros(parameters->count);
        optimiser->square = zeros(parameters->count);
        optimiser->beta1_power = optimiser->beta2_power = 1;
    }
    optimiser->beta1_power *= beta1;
    optimiser->beta2_power *= beta2;
    const double correction = sqrt(1 - optimiser->beta2_power);
    const at_adam_step step = {scale, beta1, beta2,
                               .rate = (float)(rate * correction / (1 - optimiser->beta1_power)),
                               .epsilon = (float)(epsilon * correction)};
    at_kernel->adam(parameters->count, step, parameters->gradients, optimiser->mean,
                    optimiser->square, parameters->values);
}

float at_optimiser_step(at_optimiser *optimiser, at_parameters *parameters, float rate)
{
    const size_t count = parameters->count;
    const float length = sqrtf(at_kernel->dot(count, parameters->gradients, parameters->gradients));
    if (isfinite(length)) {
        const float clip = optimiser->clip, scale = clip > 0 && length > clip ? clip / length : 1;
        if (optimiser->method == AT_ADAM)
            adam(optimiser, parameters, rate, scale);
        else
            at_kernel->add_scaled(count, -rate * scale, parameters->gradients, parameters->values);
    }
    memset(parameters->gradients, 0, count * sizeof(float));
    return length;
}

void at_decay(at_parameters *parameters, float share)
{
    for (size_t i = 0; share != 0 && i < parameters->tensor_count; i++) {
        const at_tensor x = *parameters->tensors[i].tensor;
        if (x.rows > 1)
            at_kernel->line(at_size(x), 1 - share, 0, x.value, x.value);
    }
}

void at_optimiser_free(at_optimiser *optimiser)
{
    free(optimiser->mean);
    free(optimiser->square);
    optimiser->mean = optimiser->square = NULL;
}
