#include "train/rbf.h"

#include "base/number.h"
#include "train/calibration.h"
#include "train/centres.h"
#include "train/defaults.h"
#include "train/ridge.h"

/* The width and the ridge are chosen on a problem of at most this size. A multiple of the centres'
 * spacing that suits it suits the whole too. */
enum { TRIAL_CENTRES = 200, TRIAL_ROWS = 3000, BATCH = 192 };

/* So few rows are a truth table or an exercise, and are meant to be fitted closely. */
enum { EXACT_ROWS = 16 };

static const double trial_multiples[] = {0.7, 1, 1.4, 2, 2.8, 4, 8};
static const double trial_ridges[] = {1e-5, 1e-3, 0.03, 1, 10};

typedef struct problem {
    glia_training *training;
    glia_examples examples;
    glia_network units; /* The radial layer alone. */
    glia_placing placing;
    bool is_whole; /* The caller has not stopped it. */
} problem;

/* Only the pass over all the rows reports its progress. */
static bool gather(problem *job, glia_moments *moments, glia_arena *arena, bool reports,
                   glia_error *error) {
    const glia_examples *examples = &job->examples;
    const glia_engine *engine = job->placing.engine;
    glia_pass pass;
    if (!glia_pass_new(&pass, arena, engine, &job->units,
                       glia_pass_affordable_rows(&job->units, glia_min(BATCH, examples->count)),
                       GLIA_PASS_PREDICTS, error) ||
        !glia_moments_start(moments, arena, engine, examples,
                            glia_shape_size(job->units.layers->out), true, error))
        return false;
    for (size_t first = 0; first < examples->count && job->is_whole; first += pass.capacity) {
        const glia_matrix input =
            glia_pass_input(&pass, glia_min(pass.capacity, examples->count - first));
        glia_encode(engine, &examples->inputs, &(glia_rows){NULL, examples->rows, first}, &input);
        const glia_matrix *outputs = glia_pass_forward(&pass, input.rows, false, NULL);
        for (size_t i = 0; i < input.rows; i++)
            glia_moments_add(moments, first + i, glia_matrix_row(*outputs, i));
        job->is_whole =
            !reports || glia_ridge_report(job->training, moments, first + input.rows, input.rows);
    }
    glia_moments_finish(moments);
    return true;
}

static double penalty_of(const problem *job, double l2) {
    return l2 / (glia_examples_weight(&job->examples) * job->examples.weight_unit);
}

typedef struct choice {
    double multiple, l2, score;
} choice;

/* Generalised cross-validation (Craven and Wahba, 1979), with the freedom counted 1.4 times, as Kim
 * and Gu (2004) advise against its habit of fitting too closely. A fit that leaves no rows to spare
 * cannot be judged, and comes last. */
static bool try_ridge(const problem *job, const glia_moments *moments, choice tried, choice *best,
                      glia_error *error) {
    glia_arena arena = {.context = job->placing.scratch->context};
    glia_ridge ridge = {
        .moments = moments, .penalty = penalty_of(job, tried.l2), .tolerance = GLIA_LEAST_VARIANCE};
    glia_gram copy;
    const bool ok = glia_gram_copy(&copy, &arena, &moments->products, error) &&
                    glia_ridge_solve(&ridge, &arena, &copy, error);
    const double freedom = ok ? glia_ridge_freedom(&ridge, &arena, error) : (double)NAN;
    const double spare = 1 - 1.4 * freedom / (double)job->examples.count;
    glia_arena_free(&arena);
    tried.score = spare > 0.1 || job->examples.count <= EXACT_ROWS
                      ? ridge.loss / pow(fmax(spare, 0.01), 2)
                      : 1e200 * freedom;
    if (!(tried.score >= best->score))
        *best = tried;
    return !isnan(freedom);
}

/* Tries the trial values for each of the two that is NaN. */
static bool search(problem *job, choice *chosen, glia_error *error) {
    const choice given = *chosen;
    const double unit = job->examples.weight_unit;
    bool ok = true;
    for (size_t i = 0; ok && i < (isnan(given.multiple) ? GLIA_COUNT(trial_multiples) : 1); i++) {
        glia_arena arena = {.context = job->placing.scratch->context};
        const double multiple = isnan(given.multiple) ? trial_multiples[i] : given.multiple;
        glia_moments moments;
        glia_set_widths(&job->placing, multiple);
        ok = gather(job, &moments, &arena, false, error);
        for (size_t j = 0; ok && j < (isnan(given.l2) ? GLIA_COUNT(trial_ridges) : 1); j++)
            ok = try_ridge(
                job, &moments,
                (choice){multiple, isnan(given.l2) ? trial_ridges[j] * unit : given.l2, 0}, chosen,
                error);
        glia_arena_free(&arena);
    }
    return ok;
}

static bool search_in_small(problem *whole, choice *chosen, glia_error *error) {
    const glia_layer *layer = whole->units.layers;
    glia_arena *scratch = whole->placing.scratch;
    const glia_init init = whole->training->options.init;
    problem small = *whole;
    char text[sizeof layer->text];
    if (!glia_examples_sample(&small.examples, scratch, &whole->examples, TRIAL_ROWS,
                              &small.placing.random, error))
        return false;
    if (glia_shape_size(layer->out) <= TRIAL_CENTRES)
        return search(&small, chosen, error);
    glia_format(text, sizeof text, "rbf:%d%s", TRIAL_CENTRES,
                layer->tensors[GLIA_BIASES].columns > 1 ? "" : ":shared");
    if (!glia_network_plan(&small.units, scratch, layer->in, glia_span_of(text), false, error) ||
        !glia_network_initialise(&small.units, scratch, GLIA_INIT_AUTO, 0, 0, error))
        return false;
    small.placing.layer = small.units.layers;
    small.placing.parameters = small.units.parameters;
    return glia_place_centres(&small.placing, &small.examples,
                              init == GLIA_INIT_AUTO ? GLIA_INIT_K_MEANS : init, error) &&
           glia_space_centres(&small.placing, error) && search(&small, chosen, error);
}

/* The weights must also be small enough that their sums keep their digits in floats. */
static bool passes_through(const glia_ridge *ridge, double variance) {
    const size_t count = ridge->moments->inputs * (ridge->moments->size - ridge->moments->inputs);
    const double squares =
        ridge->factor.engine->kernels->dot(ridge->weights, ridge->weights, count);
    return ridge->loss + 1e-14 * squares <= 1e-9 * variance;
}

/* Takes the widest units that pass through every row. */
static bool narrow_down(problem *job, choice *chosen, glia_error *error) {
    bool ok = true;
    chosen->multiple = 8;
    while (ok && chosen->multiple * job->placing.spacing > job->placing.closest / 2) {
        glia_arena arena = {.context = job->placing.scratch->context};
        glia_moments moments;
        glia_ridge ridge = {.moments = &moments, .tolerance = GLIA_LEAST_VARIANCE};
        double variance = 0;
        glia_set_widths(&job->placing, chosen->multiple);
        ok = gather(job, &moments, &arena, false, error);
        for (size_t j = ok ? moments.inputs : 0; ok && j < moments.size; j++)
            variance += *glia_gram_at(&moments.products, j, j);
        ok = ok && glia_ridge_solve(&ridge, &arena, &moments.products, error);
        const bool is_done = ok && passes_through(&ridge, variance);
        glia_arena_free(&arena);
        if (is_done)
            break;
        chosen->multiple /= 2;
    }
    if (ok && chosen->multiple < 0.5)
        glia_note(job->placing.scratch->context,
                  "%s: only narrow spikes pass through all the rows, and they say little between "
                  "them; for noisy rows leave --l2 out",
                  job->training->data->name);
    return ok;
}

/* Both are cut to three digits, and so a run that is given them again finds the same model. */
static bool choose_widths(problem *job, glia_error *error) {
    glia_options *options = &job->training->options;
    const bool interpolates =
        options->l2 == 0 && glia_shape_size(job->units.layers->out) >= job->examples.count;
    choice chosen = {options->width / job->placing.spacing, options->l2, INFINITY};
    if ((isnan(chosen.multiple) || isnan(chosen.l2)) &&
        !(interpolates ? narrow_down : search_in_small)(job, &chosen, error))
        return false;
    glia_default_real(&options->width,
                      glia_round_digits(chosen.multiple * job->placing.spacing, 3));
    glia_default_real(&options->l2, glia_round_digits(chosen.l2, 3));
    glia_set_widths(&job->placing, options->width / job->placing.spacing);
    return true;
}

static bool solve(problem *job, const glia_examples *centres, bool records, glia_error *error) {
    glia_training *training = job->training;
    const glia_network *network = &training->model->network;
    glia_arena *scratch = job->placing.scratch;
    glia_moments moments;
    if (!glia_place_centres(&job->placing, centres ? centres : &job->examples,
                            training->options.init, error) ||
        !glia_space_centres(&job->placing, error) || !choose_widths(job, error) ||
        !gather(job, &moments, scratch, records, error))
        return false;
    glia_ridge ridge = {.moments = &moments,
                        .penalty = penalty_of(job, training->options.l2),
                        .tolerance = GLIA_LEAST_VARIANCE};
    if (!glia_ridge_solve(&ridge, scratch, &moments.products, error))
        return false;
    glia_ridge_store(&ridge, glia_network_output(network), network->parameters, 1, 0);
    if (!isfinite(ridge.loss) || !isfinite(job->placing.spacing) ||
        !job->placing.engine->kernels->all_finite(network->parameters, network->size))
        return glia_fail_unscaled(training, error);
    if (training->model->schema.task == GLIA_TASK_CLASSIFICATION &&
        !glia_calibrate(training, &ridge, scratch, error))
        return false;
    return !records ||
           glia_record_solution(training, ridge.loss,
                                job->is_whole ? GLIA_STOP_CONVERGED : GLIA_STOP_CALLBACK, error);
}

bool glia_solve_rbf(glia_training *training, const glia_examples *centres, bool records,
                    glia_error *error) {
    const glia_network *network = &training->model->network;
    glia_arena scratch = {.context = training->model->arena.context};
    glia_engine engine = {0};
    problem job = {training,
                   training->examples,
                   *network,
                   {.scratch = &scratch,
                    .engine = &engine,
                    .layer = network->layers,
                    .parameters = network->parameters,
                    .random = glia_random_stream(training->options.seed, GLIA_STREAM_SAMPLE, 0)},
                   true};
    job.units.layer_count = 1;
    const bool ok =
        glia_engine_start(&engine, &scratch, error) && solve(&job, centres, records, error);
    glia_engine_stop(&engine);
    glia_arena_free(&scratch);
    return ok;
}
