/* Plain double-precision formulas that the kernels and layers are held against. */
#ifndef GLIA_TESTS_REFERENCE_H
#define GLIA_TESTS_REFERENCE_H

#include <glia.h>

static inline double activated(glia_activation activation, double slope, double x) {
    switch (activation) {
    case GLIA_ACTIVATION_SIGMOID:
        return 1 / (1 + exp(-x));
    case GLIA_ACTIVATION_TANH:
        return tanh(x);
    case GLIA_ACTIVATION_RELU:
        return fmax(x, 0);
    case GLIA_ACTIVATION_LEAKY_RELU:
        return x > 0 ? x : slope * x;
    case GLIA_ACTIVATION_BIPOLAR_STEP:
        return x > slope ? 1 : -1;
    case GLIA_ACTIVATION_BINARY_STEP:
        return x > slope;
    default:
        return x;
    }
}

/* The derivative, from the activation's output. */
static inline double derivative(glia_activation activation, double slope, double output) {
    switch (activation) {
    case GLIA_ACTIVATION_SIGMOID:
        return output * (1 - output);
    case GLIA_ACTIVATION_TANH:
        return 1 - output * output;
    case GLIA_ACTIVATION_RELU:
        return output > 0;
    case GLIA_ACTIVATION_LEAKY_RELU:
        return output > 0 ? 1 : slope;
    default:
        return 1;
    }
}

/* ln of the sum of e^x. */
static inline double log_sum_exp(const float *x, size_t count) {
    double largest = x[0];
    double sum = 0;
    for (size_t i = 1; i < count; i++)
        largest = x[i] > largest ? x[i] : largest;
    for (size_t i = 0; i < count; i++)
        sum += exp(x[i] - largest);
    return largest + log(sum);
}

#endif
