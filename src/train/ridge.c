#include "train/ridge.h"

/* The loss follows from the moments: what the weights leave of the targets' variance. */
bool glia_ridge_solve(glia_ridge *ridge, glia_arena *arena, glia_gram *products,
                      glia_error *error) {
    const glia_kernels *kernels = products->engine->kernels;
    const size_t inputs = ridge->moments->inputs;
    const size_t targets = ridge->moments->size - inputs;
    double *weights = ridge->weights =
        glia_allocate(arena, glia_times(targets, inputs), sizeof(double), error);
    double left = 0;
    if (!weights)
        return false;
    for (size_t i = 0; i < targets * inputs; i++)
        weights[i] = *glia_gram_at(products, i % inputs, inputs + i / inputs);
    for (size_t j = 0; j < inputs; j++)
        *glia_gram_at(products, j, j) += ridge->penalty;
    for (size_t j = inputs; j < inputs + targets; j++)
        left += *glia_gram_at(products, j, j);
    if (!glia_cholesky_new(&ridge->factor, arena, products, inputs, ridge->tolerance, error))
        return false;
    glia_cholesky_forward(&ridge->factor, weights, targets);
    left -= kernels->dot(weights, weights, targets * inputs);
    glia_cholesky_back(&ridge->factor, weights, targets);
    ridge->loss =
        fmax(0, left - ridge->penalty * kernels->dot(weights, weights, targets * inputs)) / 2;
    return true;
}

double glia_ridge_bias(const glia_ridge *ridge, size_t target) {
    const glia_moments *moments = ridge->moments;
    return moments->means[moments->inputs + target] -
           ridge->factor.engine->kernels->dot(ridge->weights + target * moments->inputs,
                                              moments->means, moments->inputs);
}

void glia_ridge_store(const glia_ridge *ridge, const glia_layer *layer, float *parameters,
                      double gain, double shift) {
    const glia_tensor weights = layer->tensors[GLIA_WEIGHTS];
    for (size_t k = 0; k < weights.columns; k++) {
        for (size_t j = 0; j < weights.rows; j++)
            parameters[glia_tensor_index(weights, j, k)] =
                (float)(gain * ridge->weights[k * weights.rows + j]);
        parameters[glia_tensor_index(layer->tensors[GLIA_BIASES], 0, k)] =
            (float)(gain * glia_ridge_bias(ridge, k) + shift);
    }
}

/* They are the rank, less the penalty times the trace of the inverse. That is found from a few
 * vectors of random signs (Hutchinson, 1989), or exactly from the axes if those are as few. */
double glia_ridge_freedom(const glia_ridge *ridge, glia_arena *arena, glia_error *error) {
    const size_t size = ridge->factor.size;
    const bool is_exact = size <= 64;
    const size_t count = is_exact ? size : 20;
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, 0);
    double *probes = glia_allocate(arena, count * size, sizeof *probes, error);
    if (!probes)
        return NAN;
    for (size_t i = 0; i < count * size; i++)
        probes[i] = is_exact ? i % (size + 1) == 0
                             : copysign(1 / sqrt((double)count), glia_random_signed(&random));
    glia_cholesky_forward(&ridge->factor, probes, count);
    const double trace = ridge->factor.engine->kernels->dot(probes, probes, count * size);
    return 1 + fmax(0, (double)ridge->factor.rank - ridge->penalty * trace);
}

bool glia_ridge_report(glia_training *training, const glia_moments *moments, size_t done,
                       size_t added) {
    const size_t count = training->examples.count;
    const size_t stretch = 2000000000 / (moments->size + 30) / (moments->size + 30) + 1;
    return done % stretch >= added || done == count ||
           glia_report(training,
                       &(glia_progress){1, 1, false, (double)done / (double)count, NAN, NAN, NAN});
}
