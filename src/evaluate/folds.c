#include "evaluate/folds.h"

#include "base/random.h"
#include "data/roles.h"
#include "data/subset.h"

/* The column that a supervised fit would take, or SIZE_MAX. A fit reports what is wrong. */
static size_t find_target(const glia_data *data, const glia_options *options) {
    glia_arena scratch = {0};
    glia_data quiet = *data;
    glia_roles roles;
    scratch.context = data->arena.context;
    quiet.arena.context = NULL;
    const size_t column = options->task < GLIA_RECONSTRUCTION &&
                                  glia_choose_roles(&roles, &scratch, &quiet, options, NULL)
                              ? roles.targets.columns[0]
                              : SIZE_MAX;
    glia_arena_free(&scratch);
    return column;
}

/* Rows sorted by their target and dealt out in turn give each fold its share of every class, or of
 * every range of a number. */
static bool order_rows(uint32_t *order, glia_arena *arena, const glia_data *data,
                       const glia_options *options, const glia_cv_options *how, bool is_in_time,
                       glia_error *error) {
    glia_random random =
        glia_random_stream(options->seed == GLIA_AUTO ? 0 : options->seed, GLIA_STREAM_SPLIT, 1);
    size_t column = SIZE_MAX;
    for (size_t row = 0; row < data->rows; row++)
        order[row] = (uint32_t)row;
    if (is_in_time)
        return glia_sort_by_time(order, data->rows, data, how->time, &column, arena, error);
    glia_shuffle(&random, order, data->rows);
    if (how->split != GLIA_SPLIT_RANDOM)
        column = find_target(data, options);
    if (column == SIZE_MAX)
        return true;
    const glia_data_view target = glia_data_view_of(data, column);
    return glia_sort_rows(order, data->rows, &target.cells, arena, error);
}

static size_t part_of(const glia_folds *folds, size_t place, double holdout) {
    const double rows = (double)folds->rows;
    const double at = (double)place;
    if (isnan(holdout))
        return folds->is_in_time ? (size_t)((uint64_t)place * (folds->count + 1) / folds->rows)
                                 : place % folds->count + 1;
    return folds->is_in_time ? at + 0.5 > rows - rows * holdout
                             : floor((at + 1) * holdout + 0.5) > floor(at * holdout + 0.5);
}

static bool check(const glia_folds *folds, const glia_data *data, const glia_cv_options *how,
                  glia_error *error) {
    const double held = how->holdout * (double)data->rows;
    if (how->time && !folds->is_in_time)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--time applies only with --split time");
    if (!isnan(how->holdout) && how->folds != GLIA_AUTO)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "give --folds or --holdout, not both");
    if (!isnan(how->holdout))
        return (held >= 1 && held <= (double)data->rows - 1) ||
               GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--holdout must be a fraction that leaves some of the %zu rows on each "
                         "side, not %g",
                         data->rows, how->holdout);
    return (folds->count >= 2 && glia_plus(folds->count, folds->is_in_time) <= data->rows) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "--folds must be 2 or more and leave each fold some of the %zu rows, not %zu",
                     data->rows, folds->count);
}

bool glia_folds_deal(glia_folds *folds, glia_arena *arena, const glia_data *data,
                     const glia_options *options, const glia_cv_options *how, glia_error *error) {
    *folds =
        (glia_folds){!isnan(how->holdout)      ? 1
                     : how->folds == GLIA_AUTO ? 5
                                               : how->folds,
                     data->rows, glia_allocate(arena, data->rows, sizeof(uint32_t), error),
                     how->split == GLIA_SPLIT_TIME || (how->time && how->split == GLIA_SPLIT_AUTO)};
    uint32_t *order = glia_allocate(arena, data->rows, sizeof *order, error);
    if (!order || !folds->parts || !check(folds, data, how, error) ||
        !order_rows(order, arena, data, options, how, folds->is_in_time, error))
        return false;
    for (size_t place = 0; place < data->rows; place++)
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
