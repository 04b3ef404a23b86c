#include "train/svm/worker.h"

bool glia_worker_new(glia_worker *worker, glia_arena *arena, const glia_machines *machines,
                     glia_error *error) {
    const glia_options *options = &machines->training->options;
    const glia_schema *schema = &machines->training->model->schema;
    const size_t rows = machines->most_rows;
    const size_t calibrated = options->probabilities == GLIA_YES ? rows : 0;
    const size_t width = options->kernel == GLIA_KERNEL_LINEAR && options->solver == GLIA_SOLVER_SMO
                             ? schema->inputs.features
                             : 0;
    *worker = (glia_worker){.machines = machines,
                            .dual.rows = glia_allocate(arena, rows, sizeof(uint32_t), error),
                            .rounds = calibrated ? 1 + GLIA_FOLDS : 1};
    const struct {
        double **array;
        size_t count;
    } wanted[] = {{&worker->dual.limits, rows * machines->sides},
                  {&worker->dual.aims, rows * machines->sides},
                  {&worker->dual.betas, rows * machines->sides},
                  {&worker->dual.sums, rows},
                  {&worker->cells, schema->targets.columns},
                  {&worker->weights, width},
                  {&worker->row, machines->training->examples.sparse.starts ? 0 : width},
                  {&worker->values, calibrated},
                  {&worker->signs, calibrated}};
    bool ok = worker->dual.rows != NULL;
    for (size_t i = 0; ok && i < GLIA_COUNT(wanted); i++) {
        *wanted[i].array = glia_allocate(arena, wanted[i].count, sizeof(double), error);
        ok = *wanted[i].array != NULL;
    }
    return ok;
}

static void solve_fold(glia_worker *worker, size_t machine, size_t fold) {
    const glia_options *options = &worker->machines->training->options;
    glia_machine_pose(worker->machines, machine, fold, worker->cells, &worker->dual);
    if (worker->smo)
        glia_smo_solve(worker->smo, &worker->dual, worker->round > 0, worker->pulse);
    else
        glia_descend(&worker->descender, &worker->dual,
                     glia_random_stream(options->seed, GLIA_STREAM_SHUFFLE, machine),
                     worker->rounds > 1, worker->pulse);
    worker->round++;
}

static void add_up_weights(const glia_worker *worker, size_t width) {
    const glia_examples *examples = &worker->machines->training->examples;
    const glia_dual *dual = &worker->dual;
    memset(worker->weights, 0, width * sizeof *worker->weights);
    for (size_t i = 0; i < dual->count; i++) {
        const double factor = glia_dual_coefficient(dual, i) / glia_dual_divisor(dual);
        if (factor != 0)
            glia_example_add(examples, dual->rows[i], factor, worker->row, worker->weights);
    }
}

/* Returns |w|^2. */
static double store_weights(const glia_worker *worker, size_t machine) {
    const glia_network *network = &worker->machines->training->model->network;
    const glia_tensor tensor = network->layers->tensors[GLIA_WEIGHTS];
    double square = 0;
    if (worker->smo)
        add_up_weights(worker, tensor.rows);
    for (size_t k = 0; k < tensor.rows; k++) {
        const double weight =
            worker->smo ? worker->weights[k] : (double)worker->descender.weights[k];
        network->parameters[glia_tensor_index(tensor, k, machine)] = (float)weight;
        square += weight * weight;
    }
    return square;
}

/* The size of the answers: the margin, the level of one class, or the range of the targets. */
static double answer_size(const glia_dual *dual) {
    double low = INFINITY;
    double high = -INFINITY;
    if (dual->sides == 1)
        return dual->has_groups ? dual->radius : dual->aims[0] == 0 ? fabs(dual->bias) : 1;
    for (size_t v = 0; v < 2 * dual->count; v++) {
        low = fmin(low, dual->aims[v]);
        high = fmax(high, dual->aims[v]);
    }
    return high - low;
}

static void keep_solution(const glia_worker *worker, size_t machine) {
    const glia_dual *dual = &worker->dual;
    const double divisor = glia_dual_divisor(dual);
    glia_solution *solution = &worker->machines->solutions[machine];
    double reward = 0;
    for (size_t i = 0; i < dual->count; i++) {
        const double coefficient = glia_dual_coefficient(dual, i) / divisor;
        solution->coefficients[i] = (float)coefficient;
        solution->square += coefficient * dual->sums[i] / divisor;
    }
    for (size_t v = 0; v < dual->count * dual->sides; v++)
        reward += dual->aims[v] * dual->betas[v];
    if (worker->machines->training->options.kernel == GLIA_KERNEL_LINEAR)
        solution->square = store_weights(worker, machine);
    solution->bias = dual->bias / divisor;
    /* Rows on the boundary belong to the one class, and where rows repeat they are many. */
    if (worker->machines->training->options.task == GLIA_TASK_ONE_CLASS)
        solution->bias += dual->tolerance + 1e-6 * fabs(dual->bias);
    solution->objective = solution->square / 2 - reward;
    solution->has_overflowed =
        !isfinite(dual->noise + solution->objective) || !isfinite((float)solution->bias);
    solution->is_noisy =
        dual->noise > 0 &&
        dual->noise > (dual->has_groups && dual->sides == 1 ? 0.01 : 0.1) * answer_size(dual);
    solution->has_converged = dual->has_converged && !solution->is_noisy;
}

static double decision_value(const glia_dual *dual, size_t i) {
    return (dual->sums[i] + dual->bias) / glia_dual_divisor(dual);
}

/* The sigmoid is fitted to values that each row had no part in. A class of fewer rows than folds
 * cannot spare any. */
static void calibrate(glia_worker *worker, size_t machine) {
    const glia_examples *examples = &worker->machines->training->examples;
    const glia_dual *dual = &worker->dual;
    size_t positives = 0;
    for (size_t i = 0; i < dual->count; i++) {
        worker->values[i] = decision_value(dual, i);
        worker->signs[i] = copysign(
            examples->weights ? (double)examples->weights[dual->rows[i]] : 1, dual->limits[i]);
        positives += dual->limits[i] > 0;
    }
    for (size_t fold = 0;
         fold < GLIA_FOLDS && glia_min(positives, dual->count - positives) >= GLIA_FOLDS &&
         worker->pulse.beat(worker->pulse.user, 0, 0);
         fold++) {
        solve_fold(worker, machine, fold);
        for (size_t i = fold; i < dual->count; i += GLIA_FOLDS)
            worker->values[i] = decision_value(dual, i);
    }
    worker->machines->solutions[machine].sigmoid =
        glia_fit_sigmoid(worker->values, worker->signs, dual->count);
}

/* Two classes that both weigh nothing leave a machine without rows. */
void glia_worker_solve(glia_worker *worker, size_t machine) {
    const glia_stretches own = glia_machine_rows(worker->machines, machine);
    worker->round = 0;
    worker->machines->solutions[machine].has_converged = true;
    if (own.counts[0] + own.counts[1] == 0)
        return;
    solve_fold(worker, machine, GLIA_FOLDS);
    keep_solution(worker, machine);
    if (worker->rounds > 1)
        calibrate(worker, machine);
}
