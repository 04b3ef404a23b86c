/* Putting solved machines into their model: its history, and its layers. */
#include "train/svm/machines.h"

#include "base/error.h"
#include "layers/kernel.h"

static size_t row_count(const glia_stretches *own) {
    return own->counts[0] + own->counts[1];
}

static bool list_support(const glia_machines *machines, glia_examples *support, glia_arena *scratch,
                         glia_error *error) {
    *support = machines->training->examples;
    const size_t rows = support->count;
    support->rows = glia_allocate(scratch, rows, sizeof(uint32_t), error);
    if (!support->rows)
        return false;
    for (size_t m = 0; m < machines->count; m++) {
        const glia_stretches own = glia_machine_rows(machines, m);
        for (size_t i = 0; i < row_count(&own); i++)
            support->rows[glia_stretches_place(&own, i)] |=
                machines->solutions[m].coefficients[i] != 0;
    }
    support->count = 0;
    for (size_t place = 0; place < rows; place++)
        if (support->rows[place])
            support->rows[support->count++] = machines->order[place];
    return true;
}

static bool describe_machine(const glia_machines *machines, size_t m, bool lists,
                             glia_machine *shown, glia_error *error) {
    glia_arena *arena = &machines->training->model->history.arena;
    const glia_solution *solution = &machines->solutions[m];
    const glia_stretches own = glia_machine_rows(machines, m);
    *shown =
        (glia_machine){.bias = solution->bias,
                       .objective = solution->objective,
                       .margin = solution->square > 0 ? 2 / sqrt(solution->square) : (double)NAN};
    for (size_t i = 0; i < row_count(&own); i++)
        shown->count += solution->coefficients[i] != 0;
    if (!lists)
        return true;
    size_t *rows = glia_allocate(arena, shown->count, sizeof *rows, error);
    double *coefficients = glia_allocate(arena, shown->count, sizeof *coefficients, error);
    shown->rows = rows;
    shown->coefficients = coefficients;
    for (size_t i = 0; rows && coefficients && i < row_count(&own); i++) {
        if (solution->coefficients[i] != 0) {
            *rows++ = machines->order[glia_stretches_place(&own, i)];
            *coefficients++ = (double)solution->coefficients[i];
        }
    }
    return rows && coefficients;
}

/* Coordinate descent is for data whose support vectors would dwarf the weights. */
static bool describe(const glia_machines *machines, const glia_examples *support,
                     glia_error *error) {
    glia_history *history = &machines->training->model->history;
    const bool lists = machines->training->options.solver == GLIA_SOLVER_SMO;
    glia_machine *shown = glia_allocate(&history->arena, machines->count, sizeof *shown, error);
    size_t *rows = glia_allocate(&history->arena, lists ? support->count : 0, sizeof *rows, error);
    bool ok = shown && rows;
    for (size_t i = 0; ok && lists && i < support->count; i++)
        rows[i] = support->rows[i];
    for (size_t m = 0; ok && m < machines->count; m++)
        ok = describe_machine(machines, m, lists, &shown[m], error);
    history->support = (glia_support){support->count, lists ? rows : NULL, machines->count, shown};
    return ok;
}

static void note_failure(const glia_training *training, size_t failed, size_t count,
                         bool is_noisy) {
    const bool is_raw = training->options.scale == GLIA_SCALE_NONE;
    glia_note(training->model->arena.context, "%s: %zu of %zu machine%s did not converge%s; %s%s",
              training->data->name, failed, count, glia_plural(count),
              is_noisy ? ", as rounding drowns the answers" : "",
              is_raw ? "let --scale scale the data, or " : "",
              !isnan(training->options.nu) && isnan(training->options.c) ? "raise --nu"
              : is_noisy                                                 ? "lower --c or --gamma"
                         : "lower --c, or give it more --epochs");
}

bool glia_machines_record(const glia_machines *machines, bool is_whole, glia_examples *support,
                          glia_arena *scratch, glia_error *error) {
    glia_training *training = machines->training;
    double objective = 0;
    size_t failed = 0;
    bool is_noisy = false;
    bool has_overflowed = false;
    for (const glia_solution *own = machines->solutions;
         own < machines->solutions + machines->count; own++) {
        objective += own->objective;
        has_overflowed |= own->has_overflowed;
        failed += !own->has_converged;
        is_noisy |= own->is_noisy;
    }
    if (has_overflowed)
        return GLIA_FAIL(
            error, GLIA_ERROR_DATA, "%s: the kernel's values overflow; %s", training->data->name,
            training->options.scale == GLIA_SCALE_NONE ? "let --scale scale the data"
                                                       : "lower --gamma, --degree or --c");
    if (is_whole && failed > 0)
        note_failure(training, failed, machines->count, is_noisy);
    const glia_stop stop = !is_whole ? GLIA_STOP_CALLBACK
                           : failed  ? GLIA_STOP_UNCONVERGED
                                     : GLIA_STOP_CONVERGED;
    return list_support(machines, support, scratch, error) && describe(machines, support, error) &&
           glia_record_solution(training, fabs(objective) / (double)training->examples.count, stop,
                                error);
}

/* Both lists are in the order of the classes, so one walk matches them. */
static void store_coefficients(const glia_machines *machines, const glia_examples *support,
                               const glia_layer *layer, size_t m, const size_t *class_firsts) {
    float *parameters = machines->training->model->network.parameters;
    const glia_machine *shown = &machines->training->model->history.support.machines[m];
    const glia_pair pair =
        machines->is_pairwise ? glia_pair_at(support->classes, m) : (glia_pair){0};
    for (size_t i = 0, at = 0; i < shown->count; i++) {
        size_t column = m;
        if (machines->is_pairwise) {
            const size_t own = glia_examples_class(support, shown->rows[i]);
            column = glia_pair_column(own, pair.negative + pair.positive - own);
            at = glia_max(at, class_firsts[own]);
        }
        while (support->rows[at] != shown->rows[i])
            at++;
        parameters[glia_tensor_index(layer->tensors[GLIA_WEIGHTS], at, column)] =
            (float)shown->coefficients[i];
    }
}

/* Turns the starts of the classes into those among the support vectors. */
static void store_class_ends(const glia_machines *machines, const glia_examples *support,
                             const glia_layer *layer) {
    float *ends = machines->training->model->network.parameters + layer->tensors[GLIA_FACTS].offset;
    for (size_t c = 0, at = 0; c < support->classes; c++) {
        machines->class_starts[c] = at;
        while (at < support->count && glia_examples_class(support, support->rows[at]) == c)
            at++;
        ends[c] = (float)at;
    }
}

/* As in LIBSVM, a tie goes to the class that the training rows show first. */
static void store_ranks(const glia_examples *examples, float *ranks) {
    float rank = (float)examples->classes;
    for (size_t i = 0; i < examples->count; i++) {
        float *own = &ranks[glia_examples_class(examples, examples->rows[i])];
        if (*own == 0)
            *own = rank-- / (float)(2 * examples->classes);
    }
}

void glia_machines_store(const glia_machines *machines, const glia_examples *support) {
    const glia_network *network = &machines->training->model->network;
    const bool has_kernel = glia_is_kernel_layer(network->layers);
    const glia_layer *sums = network->layers + has_kernel;
    const glia_layer *last = glia_network_output(network);
    float *slopes = network->parameters + last->tensors[GLIA_WEIGHTS].offset;
    float *biases = network->parameters + last->tensors[GLIA_BIASES].offset;
    if (sums->kind == &glia_pairs_layer)
        store_class_ends(machines, support, sums);
    if (last->kind == &glia_vote_layer)
        store_ranks(&machines->training->examples, biases);
    for (size_t m = 0; m < machines->count; m++) {
        const glia_solution *solution = &machines->solutions[m];
        network->parameters[sums->tensors[GLIA_BIASES].offset + m] = (float)solution->bias;
        if (has_kernel)
            store_coefficients(machines, support, sums, m, machines->class_starts);
        if (last->kind == &glia_probabilities_layer) {
            slopes[m] = (float)solution->sigmoid.slope;
            biases[m] = (float)solution->sigmoid.bias;
        }
    }
}
