#include "train/whitening.h"

#include "train/moments.h"

enum { MOST_INPUTS = 2048, MOST_SPARSE_INPUTS = 256, ROWS_PER_INPUT = 6, CHEAP_WORK = 1 << 28 };

/* The Hessian is about the inputs' covariance times this: for a cross-entropy, a usual p (1 - p).
 */
static double usual_curvature(glia_loss loss) {
    return loss == GLIA_LOSS_BINARY || loss == GLIA_LOSS_CATEGORICAL ? 0.03 : 1;
}

/* Wide inputs are judged from a sample, which may miss a rare category, and so is damped. */
static bool decorrelate(glia_whitening *whitening, glia_learner *learner,
                        const glia_examples *examples, glia_error *error) {
    const size_t inputs = whitening->inputs;
    const size_t wanted =
        glia_max(ROWS_PER_INPUT * inputs, CHEAP_WORK / (inputs + 30) / (inputs + 30));
    const size_t spacing = glia_max(1, examples->count / wanted);
    const double curvature = usual_curvature(learner->options->loss);
    glia_moments moments;
    if (!glia_moments_start(&moments, &learner->arena, &learner->engine, examples, 0, false, error))
        return false;
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, 0);
    for (size_t place = 0; place + spacing <= examples->count; place += spacing)
        glia_moments_add(&moments, place + (size_t)(glia_random_next(&random) % spacing), NULL);
    glia_moments_finish(&moments);
    for (size_t j = 0; j < inputs; j++) {
        double *variance = glia_gram_at(&moments.products, j, j);
        if (spacing > 1)
            *variance = *variance > 0 ? *variance * 1.001 : 1 / (double)wanted;
        *variance += glia_optimizer_l2(&learner->optimizer, learner->options) / curvature;
    }
    whitening->means = moments.means;
    whitening->root = sqrt(curvature);
    return glia_cholesky_new(&whitening->factor, &learner->arena, &moments.products, inputs,
                             GLIA_LEAST_VARIANCE, error);
}

static bool centre(glia_whitening *whitening, glia_arena *arena, const glia_examples *examples,
                   glia_error *error) {
    const size_t inputs = whitening->inputs;
    const double mass = glia_examples_weight(examples);
    double *means = glia_allocate(arena, inputs, 2 * sizeof *means, error);
    for (size_t i = 0; means && i < examples->count; i++) {
        glia_encode_exactly(&examples->inputs, examples->rows[i], means + inputs);
        whitening->kernels->add_multiple(means, glia_example_weight(examples, i) / mass,
                                         means + inputs, inputs);
    }
    whitening->means = means;
    return means != NULL;
}

bool glia_whitening_new(glia_whitening *whitening, glia_learner *learner,
                        const glia_examples *examples, glia_error *error) {
    const glia_network *network = &learner->model->network;
    const glia_tensor weights = network->layers[0].tensors[GLIA_WEIGHTS];
    *whitening = (glia_whitening){.kernels = learner->engine.kernels, .root = 1};
    if (network->layer_count > 1 || !network->layers->kind->is_affine ||
        (network->is_fed_sparsely && weights.rows > MOST_SPARSE_INPUTS))
        return true;
    whitening->inputs = weights.rows;
    whitening->units = weights.columns;
    if (weights.rows > glia_min(MOST_INPUTS, glia_max(examples->count, 512)))
        return centre(whitening, &learner->arena, examples, error);
    return decorrelate(whitening, learner, examples, error);
}

static void divide_by_root(const glia_whitening *whitening, double *vector) {
    for (size_t i = 0; i < (whitening->inputs + 1) * whitening->units; i++)
        vector[i] /= whitening->root;
}

void glia_whiten(const glia_whitening *whitening, double *gradient) {
    const size_t inputs = whitening->inputs;
    const double *biases = gradient + inputs * whitening->units;
    for (size_t k = 0; k < whitening->units; k++)
        whitening->kernels->add_multiple(gradient + k * inputs, -biases[k], whitening->means,
                                         inputs);
    if (whitening->factor.size > 0)
        glia_cholesky_forward(&whitening->factor, gradient, whitening->units);
    divide_by_root(whitening, gradient);
}

void glia_unwhiten(const glia_whitening *whitening, double *direction) {
    const size_t inputs = whitening->inputs;
    double *biases = direction + inputs * whitening->units;
    divide_by_root(whitening, direction);
    if (whitening->factor.size > 0)
        glia_cholesky_back(&whitening->factor, direction, whitening->units);
    for (size_t k = 0; k < whitening->units; k++)
        biases[k] -= whitening->kernels->dot(direction + k * inputs, whitening->means, inputs);
}
