/* Posing each formulation as the one dual problem. The nu kinds are Schoelkopf, Smola, Williamson
 * and Bartlett's (2000), scaled as in Chang and Lin (2011). */
#include "train/svm/machines.h"

#include "base/error.h"
#include "layers/kernel.h"

glia_kernel_function glia_kernel_function_of(const glia_options *options) {
    return (glia_kernel_function){options->kernel,
                                  isnan(options->gamma) ? 1 : (float)options->gamma,
                                  isnan(options->coef0) ? 0 : (float)options->coef0,
                                  options->degree == GLIA_AUTO ? 1 : (unsigned)options->degree};
}

glia_stretches glia_machine_rows(const glia_machines *machines, size_t machine) {
    const glia_examples *examples = &machines->training->examples;
    const size_t *starts = machines->class_starts;
    if (!machines->is_pairwise)
        return (glia_stretches){{0, 0}, {examples->count, 0}};
    const glia_pair pair = glia_pair_at(examples->classes, machine);
    return (glia_stretches){{starts[pair.negative], starts[pair.positive]},
                            {starts[pair.negative + 1] - starts[pair.negative],
                             starts[pair.positive + 1] - starts[pair.positive]}};
}

static void sort_by_class(glia_machines *machines) {
    const glia_examples *examples = &machines->training->examples;
    size_t *starts = machines->class_starts;
    for (size_t i = 0; i < examples->count; i++)
        starts[glia_examples_class(examples, examples->rows[i]) + 2]++;
    for (size_t c = 0; c < examples->classes; c++)
        starts[c + 2] += starts[c + 1];
    for (size_t i = 0; i < examples->count; i++)
        machines->order[starts[glia_examples_class(examples, examples->rows[i]) + 1]++] =
            examples->rows[i];
}

static double row_weight(const glia_examples *examples, size_t row) {
    return examples->weights ? (double)examples->weights[row] * examples->weight_unit : 1;
}

/* +1 or -1 for classes. */
static double label_of(const glia_machines *machines, size_t machine, size_t row, double *cells) {
    const glia_examples *examples = &machines->training->examples;
    const glia_schema *schema = &machines->training->model->schema;
    if (examples->classes > 1)
        return glia_examples_class(examples, row) == (examples->classes > 2 ? machine : 1) ? 1 : -1;
    if (schema->task == GLIA_TASK_ONE_CLASS)
        return 1;
    glia_binding_read(&examples->targets, row, cells);
    return schema->task == GLIA_TASK_REGRESSION
               ? glia_encoded(&schema->targets, machine, cells[machine])
               : 2 * cells[machine] - 1;
}

static void pose_row(glia_dual *dual, const glia_options *options, size_t i, double label,
                     double weight) {
    const bool has_nu = !isnan(options->nu);
    const double limit = weight * (isnan(options->c) ? 1 : options->c);
    const double tube = has_nu ? 0 : options->tube;
    if (dual->sides == 1) {
        dual->limits[i] = label * limit;
        dual->aims[i] = has_nu ? 0 : label;
        return;
    }
    dual->limits[2 * i] = limit;
    dual->limits[2 * i + 1] = -limit;
    dual->aims[2 * i] = label - tube;
    dual->aims[2 * i + 1] = label + tube;
}

/* The sums of the negative and of the positive limits. */
static void add_limits(const glia_dual *dual, double masses[2]) {
    masses[0] = masses[1] = 0;
    for (size_t v = 0; v < dual->count * dual->sides; v++)
        masses[dual->limits[v] > 0] += fabs(dual->limits[v]);
}

/* Fills the first variables of each sign until they add up to nu's share. */
static void start_by_nu(glia_dual *dual, double nu) {
    double masses[2];
    add_limits(dual, masses);
    const double share =
        nu * (masses[0] + masses[1]) / (dual->has_groups ? 2 : 1) / (double)dual->sides;
    const double total = dual->has_groups ? fmin(share, fmin(masses[0], masses[1])) : share;
    double left[] = {total, total};
    for (size_t v = 0; v < dual->count * dual->sides; v++) {
        const double taken = fmin(fabs(dual->limits[v]), left[dual->limits[v] > 0]);
        left[dual->limits[v] > 0] -= taken;
        dual->betas[v] = copysign(taken, dual->limits[v]);
    }
}

void glia_machine_pose(const glia_machines *machines, size_t machine, size_t fold, double *cells,
                       glia_dual *dual) {
    const glia_training *training = machines->training;
    const glia_options *options = &training->options;
    const glia_stretches own = glia_machine_rows(machines, machine);
    dual->count = own.counts[0] + own.counts[1];
    dual->sides = machines->sides;
    dual->has_groups = !isnan(options->nu) && options->task != GLIA_TASK_ONE_CLASS;
    dual->tolerance = options->tolerance;
    dual->most_steps = glia_times(options->epochs, dual->count * dual->sides);
    for (size_t i = 0; i < dual->count; i++) {
        const size_t row = dual->rows[i] = machines->order[glia_stretches_place(&own, i)];
        const double label = !machines->is_pairwise ? label_of(machines, machine, row, cells)
                             : i < own.counts[0]    ? -1
                                                    : 1;
        pose_row(dual, options, i, label,
                 i % GLIA_FOLDS == fold ? 0 : row_weight(&training->examples, row));
    }
    memset(dual->betas, 0, dual->count * dual->sides * sizeof *dual->betas);
    if (!isnan(options->nu))
        start_by_nu(dual, options->nu);
}

double glia_dual_divisor(const glia_dual *dual) {
    return dual->has_groups && dual->sides == 1 && dual->radius > 1e-12 ? dual->radius : 1;
}

/* Each class must supply half of nu's share. */
static bool check_nu(const glia_machines *machines, glia_arena *scratch, glia_error *error) {
    const glia_training *training = machines->training;
    const size_t rows = machines->most_rows;
    double *numbers = glia_allocate(scratch, 3 * rows + training->model->schema.targets.columns,
                                    sizeof *numbers, error);
    glia_dual dual = {.rows = glia_allocate(scratch, rows, sizeof(uint32_t), error)};
    double most = 1;
    if (!numbers || !dual.rows)
        return false;
    dual.limits = numbers;
    dual.aims = numbers + rows;
    dual.betas = numbers + 2 * rows;
    for (size_t m = 0; m < machines->count; m++) {
        double masses[2];
        glia_machine_pose(machines, m, GLIA_FOLDS, numbers + 3 * rows, &dual);
        add_limits(&dual, masses);
        if (masses[0] > 0 && masses[1] > 0)
            most = fmin(most, 2 * fmin(masses[0], masses[1]) / (masses[0] + masses[1]));
    }
    return training->options.nu <= most * (1 + 1e-9) ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s: the classes are too uneven for --nu %g; it can be at most %.4g here, or "
                     "use --c or --class-weights balanced",
                     training->data->name, training->options.nu, floor(most * 1e4) / 1e4);
}

bool glia_machines_plan(glia_machines *machines, glia_training *training, glia_arena *scratch,
                        glia_error *error) {
    const glia_examples *examples = &training->examples;
    const glia_schema *schema = &training->model->schema;
    const bool is_pairwise = training->options.multiclass == GLIA_MULTICLASS_ONE_VS_ONE;
    const size_t count =
        is_pairwise ? glia_pair_count(examples->classes) : schema->targets.features;
    *machines = (glia_machines){
        .training = training,
        .count = count,
        .is_pairwise = is_pairwise,
        .order = glia_allocate(scratch, examples->count, sizeof(uint32_t), error),
        .class_starts = glia_allocate(scratch, examples->classes + 2, sizeof(size_t), error),
        .sides = schema->task == GLIA_TASK_REGRESSION ? 2 : 1,
        .solutions = glia_allocate(scratch, count, sizeof(glia_solution), error)};
    float *coefficients = glia_allocate(
        scratch, glia_times(examples->count, is_pairwise ? examples->classes - 1 : count),
        sizeof(float), error);
    if (!machines->order || !machines->class_starts || !machines->solutions || !coefficients)
        return false;
    sort_by_class(machines);
    for (size_t m = 0; m < count; m++) {
        const glia_stretches own = glia_machine_rows(machines, m);
        machines->solutions[m].coefficients = coefficients;
        coefficients += own.counts[0] + own.counts[1];
        machines->most_rows = glia_max(machines->most_rows, own.counts[0] + own.counts[1]);
    }
    return isnan(training->options.nu) || schema->task != GLIA_TASK_CLASSIFICATION ||
           check_nu(machines, scratch, error);
}
