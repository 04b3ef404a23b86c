#include "train/least_squares.h"

#include "base/bounds.h"
#include "base/error.h"
#include "train/defaults.h"
#include "train/moments.h"
#include "train/options.h"

typedef struct solution {
    glia_training *training;
    glia_moments moments;
    glia_cholesky factor;
    double *weights; /* Targets x inputs. */
    double loss;
} solution;

/* Returns whether the caller let it add all the rows. */
static bool gather(solution *job) {
    const size_t count = job->training->examples.count;
    const size_t size = job->moments.size + 30;
    const size_t stretch = 2000000000 / size / size + 1;
    for (size_t place = 0; place < count; place++) {
        glia_moments_add(&job->moments, place);
        if ((place + 1) % stretch == 0 && place + 1 < count &&
            !glia_report(job->training, &(glia_progress){.epoch = 1,
                                                         .epochs = 1,
                                                         .fraction = (double)place / (double)count,
                                                         .loss = NAN,
                                                         .validation_loss = NAN,
                                                         .learning_rate = NAN}))
            return false;
    }
    return true;
}

/* The loss follows from the moments: what the weights leave of the targets' variance. */
static bool solve(solution *job, glia_arena *scratch, glia_error *error) {
    glia_gram *products = &job->moments.products;
    const size_t inputs = job->moments.inputs;
    const size_t targets = job->moments.size - inputs;
    const double penalty = glia_examples_penalty(&job->training->examples, &job->training->options);
    job->weights = glia_allocate(scratch, glia_times(targets, inputs), sizeof(double), error);
    if (!job->weights)
        return false;
    for (size_t i = 0; i < targets * inputs; i++)
        job->weights[i] = *glia_gram_at(products, i % inputs, inputs + i / inputs);
    for (size_t j = 0; j < inputs; j++)
        *glia_gram_at(products, j, j) += penalty;
    for (size_t j = inputs; j < inputs + targets; j++)
        job->loss += *glia_gram_at(products, j, j);
    if (!glia_cholesky_new(&job->factor, scratch, products, inputs, GLIA_LEAST_VARIANCE, error))
        return false;
    const glia_kernels *kernels = products->engine->kernels;
    glia_cholesky_forward(&job->factor, job->weights, targets);
    job->loss -= kernels->dot(job->weights, job->weights, targets * inputs);
    glia_cholesky_back(&job->factor, job->weights, targets);
    job->loss -= penalty * kernels->dot(job->weights, job->weights, targets * inputs);
    return true;
}

/* With one target, the encoder's doubles take up what the floats round off. The coefficients then
 * keep all their digits, which an intercept far from the data needs. */
static void keep_digits(const solution *job, double bias) {
    glia_model *model = job->training->model;
    glia_side *inputs = &model->schema.inputs;
    const glia_scaling target = model->schema.targets.scaling;
    for (size_t column = 0; column < inputs->columns; column++) {
        const glia_field *field = glia_side_field(inputs, column);
        const double weight = job->weights[field->first_feature + column - field->first_column];
        if (field->categories.count == 0 && (float)weight != 0 && model->schema.shape.rank == 0)
            inputs->scaling.scale[column] *= weight / (double)(float)weight;
    }
    if (target.scale[0] != 0)
        target.centre[0] += (bias - (double)(float)bias) / target.scale[0];
    glia_side_settle(inputs);
    glia_side_settle(&model->schema.targets);
}

static void store(const solution *job) {
    const glia_network *network = &job->training->model->network;
    const glia_tensor *tensors = network->layers[0].tensors;
    const size_t inputs = job->moments.inputs;
    const size_t targets = job->moments.size - inputs;
    for (size_t k = 0; k < targets; k++) {
        double bias = job->moments.means[inputs + k];
        for (size_t j = 0; j < inputs; j++) {
            const double weight = job->weights[k * inputs + j];
            network->parameters[glia_tensor_index(tensors[GLIA_WEIGHTS], j, k)] = (float)weight;
            bias -= weight * job->moments.means[j];
        }
        network->parameters[glia_tensor_index(tensors[GLIA_BIASES], 0, k)] = (float)bias;
        if (targets == 1 && !glia_is_textbook(&job->training->options))
            keep_digits(job, bias);
    }
}

static bool run(solution *job, glia_arena *scratch, const glia_engine *engine, glia_error *error) {
    glia_training *training = job->training;
    const glia_network *network = &training->model->network;
    glia_history *history = &training->model->history;
    history->epochs = glia_allocate(&history->arena, 1, sizeof(glia_epoch), error);
    if (!history->epochs || !glia_options_record(&training->options, history, error) ||
        !glia_moments_start(&job->moments, scratch, engine, &training->examples, true, error))
        return false;
    history->stop = gather(job) ? GLIA_STOP_CONVERGED : GLIA_STOP_CALLBACK;
    glia_moments_finish(&job->moments);
    double spread = 0;
    for (size_t j = 0; j < job->moments.size; j++)
        spread += *glia_gram_at(&job->moments.products, j, j);
    if (!solve(job, scratch, error))
        return false;
    store(job);
    if (!isfinite((float)sqrt(spread)) ||
        !engine->kernels->all_finite(network->parameters, network->size))
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: its numbers are too large or small to fit as they are; let --scale "
                         "scale them",
                         training->data->name);
    glia_note_dependence(&job->factor, &training->model->schema.inputs, training->data);
    history->training_rows = training->examples.count;
    history->epochs[history->epoch_count++] = (glia_epoch){fmax(job->loss, 0) / 2, NAN};
    if (history->stop == GLIA_STOP_CONVERGED)
        glia_report(training, &(glia_progress){1, 1, true, 1, history->epochs->loss, NAN, NAN});
    return true;
}

bool glia_solve_least_squares(glia_training *training, glia_error *error) {
    const glia_schema *schema = &training->model->schema;
    const size_t size = schema->inputs.features + schema->targets.features;
    if (size > GLIA_MAX_SOLVED_COLUMNS)
        return GLIA_FAIL(
            error, GLIA_ERROR_LIMIT,
            "least squares takes at most %d encoded columns, not %zu; use --solver lbfgs",
            GLIA_MAX_SOLVED_COLUMNS, size);
    glia_arena scratch = {.context = training->model->arena.context};
    glia_engine engine = {0};
    solution job = {.training = training};
    const bool ok =
        glia_engine_start(&engine, &scratch, error) && run(&job, &scratch, &engine, error);
    glia_engine_stop(&engine);
    glia_arena_free(&scratch);
    return ok;
}
