#include "evaluate/folds.h"

#include "base/random.h"
#include "data/infer.h"
#include "data/roles.h"
#include "data/subset.h"

/* What a supervised fit would make of all the rows. A fit reports what is wrong. */
static bool find_target(glia_folds *folds, const glia_data *data, const glia_options *options,
                        size_t *column, glia_error *error) {
    glia_arena scratch = {.context = data->arena.context};
    glia_data quiet = *data;
    glia_schema schema = {0};
    glia_roles roles;
    glia_error own = {GLIA_OK, ""};
    quiet.arena.context = NULL;
    if (options->task < GLIA_TASK_RECONSTRUCTION &&
        glia_choose_roles(&roles, &scratch, &quiet, options, &own)) {
        *column = roles.targets.columns[0];
        for (size_t i = 0; i < roles.inputs.count; i++)
            glia_note_row_count(data, roles.inputs.columns[i]);
        if (glia_infer_targets(&(glia_inference){&schema, &scratch, &scratch, &quiet},
                               roles.targets, options->task, &own))
            folds->task = schema.task;
    }
    glia_arena_free(&scratch);
    return glia_had_memory(&own, error);
}

/* Rows sorted by their target and dealt out in turn give each fold its share of every class, or of
 * every range of a number. Rows without a target are in every fold's training part. */
static bool order_rows(glia_folds *folds, uint32_t *order, glia_arena *arena, const glia_data *data,
                       const glia_options *options, const glia_cv_options *how, glia_error *error) {
    glia_random random =
        glia_random_stream(options->seed == GLIA_AUTO ? 0 : options->seed, GLIA_STREAM_SPLIT, 1);
    size_t column = SIZE_MAX;
    if (!find_target(folds, data, options, &column, error))
        return false;
    const glia_cells target =
        column == SIZE_MAX ? (glia_cells){0} : glia_data_view_of(data, column).cells;
    for (size_t row = 0; row < data->rows; row++)
        if (!target.first || !isnan(glia_cell(&target, row, 0)))
            order[folds->dealt++] = (uint32_t)row;
    if (folds->is_in_time)
        return glia_sort_by_time(order, folds->dealt, data, how->time, &column, arena, error);
    glia_shuffle(&random, order, folds->dealt);
    return !target.first || how->split == GLIA_SPLIT_RANDOM ||
           glia_sort_rows(order, folds->dealt, &target, arena, error);
}

static size_t part_of(const glia_folds *folds, size_t place, double holdout) {
    const double rows = (double)folds->dealt;
    const double at = (double)place;
    if (isnan(holdout))
        return folds->is_in_time ? (size_t)((uint64_t)place * (folds->count + 1) / folds->dealt)
                                 : place % folds->count + 1;
    return folds->is_in_time ? at + 0.5 > rows - rows * holdout
                             : floor((at + 1) * holdout + 0.5) > floor(at * holdout + 0.5);
}

static bool check(const glia_folds *folds, const glia_cv_options *how, glia_error *error) {
    const double held = how->holdout * (double)folds->dealt;
    if (how->time && !folds->is_in_time)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--time applies only with --split time");
    if (!isnan(how->holdout) && how->folds != GLIA_AUTO)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "give --folds or --holdout, not both");
    if (!isnan(how->holdout))
        return (held >= 1 && held <= (double)folds->dealt - 1) ||
               GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--holdout must be a fraction that leaves some of the %zu rows on each "
                         "side, not %g",
                         folds->dealt, how->holdout);
    return (folds->count >= 2 && glia_plus(folds->count, folds->is_in_time) <= folds->dealt) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "--folds must be 2 or more and leave each fold some of the %zu rows, not %zu",
                     folds->dealt, folds->count);
}

bool glia_folds_deal(glia_folds *folds, glia_arena *arena, const glia_data *data,
                     const glia_options *options, const glia_cv_options *how, glia_error *error) {
    *folds = (glia_folds){.count = how->folds == GLIA_AUTO ? 5 : how->folds,
                          .rows = data->rows,
                          .parts = glia_allocate(arena, data->rows, sizeof(uint32_t), error),
                          .is_in_time = how->split == GLIA_SPLIT_TIME ||
                                        (how->time && how->split == GLIA_SPLIT_AUTO)};
    folds->count = isnan(how->holdout) ? folds->count : 1;
    uint32_t *order = glia_allocate(arena, data->rows, sizeof *order, error);
    if (!order || !folds->parts || !order_rows(folds, order, arena, data, options, how, error) ||
        !check(folds, how, error))
        return false;
    for (size_t place = 0; place < folds->dealt; place++)
        folds->parts[order[place]] = (uint32_t)part_of(folds, place, how->holdout);
    return true;
}

size_t glia_folds_list(const glia_folds *folds, size_t fold, bool for_testing, uint32_t *rows) {
    size_t count = 0;
    for (size_t row = 0; row < folds->rows; row++) {
        const size_t part = folds->parts[row];
        if (for_testing ? part == fold + 1
                        : part <= fold || (part > fold + 1 && !folds->is_in_time))
            rows[count++] = (uint32_t)row;
    }
    return count;
}
