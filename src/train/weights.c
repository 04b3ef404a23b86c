/* Row and class weights. */
#include "train/examples.h"

#include "base/number.h"
#include "data/categories.h"
#include "data/roles.h"

#include <float.h>

static bool parse_class_weight(glia_span item, const glia_field *field, double *weights,
                               glia_error *error) {
    size_t cut = item.length; /* The last "=", as a label may hold one: "<=50K=2". */
    while (cut > 0 && item.start[cut - 1] != '=')
        cut--;
    const glia_span number = glia_span_trim((glia_span){item.start + cut, item.length - cut});
    double weight;
    if (cut == 0 || !glia_parse_number(number, &weight) || weight < 0 || isinf(weight))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--class-weights takes balanced, or CLASS=WEIGHT with a weight of 0 or "
                         "more, not \"%.*s\"",
                         GLIA_QUOTE(item));
    const glia_span label = glia_span_trim((glia_span){item.start, cut - 1});
    const size_t index = glia_find_category(field, label);
    if (index == SIZE_MAX)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "--class-weights: there is no class \"%.*s\"",
                         GLIA_QUOTE(label));
    weights[index] = weight;
    return true;
}

/* "balanced" gives each class the same share of the total weight. */
static bool weigh_classes(const glia_examples *examples, glia_arena *arena, const char *text,
                          double *row_weights, glia_error *error) {
    const glia_side *side = examples->targets.side;
    if (examples->classes == 1)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--class-weights applies only to a single target with classes");
    double *weights = glia_allocate(arena, side->categories, sizeof *weights, error);
    if (!weights)
        return false;
    glia_span list = glia_span_of(text);
    const bool balanced = glia_span_is_any_case(list, "balanced");
    for (size_t i = 0; balanced && i < examples->count; i++)
        weights[glia_examples_class(examples, examples->rows[i])] += row_weights[i];
    double total = 0;
    double present = 0;
    for (size_t k = 0; k < side->categories; k++) {
        total += weights[k];
        present += weights[k] > 0;
    }
    for (size_t k = 0; k < side->categories; k++)
        weights[k] = weights[k] > 0 ? total / present / weights[k] : 1;
    for (glia_span item; !balanced && glia_span_next(&list, ',', &item);)
        if (!parse_class_weight(item, side->fields, weights, error))
            return false;
    for (size_t i = 0; i < examples->count; i++)
        row_weights[i] *= weights[glia_examples_class(examples, examples->rows[i])];
    return true;
}

/* Leaves `cells` alone if the options give no weights for the rows. */
static bool find_row_weights(glia_cells *cells, glia_arena *arena, const glia_data *data,
                             const glia_options *options, glia_error *error) {
    glia_column_list list;
    if (options->row_weights || data->weights)
        *cells = glia_cells_of(options->row_weights ? options->row_weights : data->weights,
                               GLIA_TYPE_DOUBLE, 1);
    if (!options->weight_column)
        return true;
    if (!glia_list_columns(&list, arena, data, options->weight_column, "weight-column", error))
        return false;
    if (list.count != 1 || options->row_weights)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--weight-column takes one column, and cannot go with row_weights");
    const glia_data_view view = glia_data_view_of(data, list.columns[0]);
    *cells = view.cells;
    return glia_check_column(view, error) &&
           (!view.words ||
            GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: the weights in %s are text", data->name,
                      glia_label_column(view.name, list.columns[0]).text));
}

static bool read_row_weights(const glia_examples *examples, const glia_data *data, glia_cells cells,
                             double *weights, glia_error *error) {
    for (size_t i = 0; i < examples->count; i++) {
        weights[i] = cells.first ? glia_cell(&cells, examples->rows[i], 0) : 1;
        if (!isfinite(weights[i]) || weights[i] < 0)
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "%s: the weight of row %zu is %g, but must be a number, 0 or more",
                             data->name, (size_t)examples->rows[i] + 1, weights[i]);
    }
    return true;
}

/* Scales the weights to a mean of 1, so that their unit does not change the size of a step. */
static bool keep_weighty_rows(glia_examples *examples, const double *weights, float *by_row) {
    const size_t count = examples->count;
    double mean = 0;
    size_t weighty = 0;
    for (size_t i = 0; i < count; i++)
        weighty += weights[i] > 0;
    for (size_t i = 0; weighty && i < count; i++)
        mean += weights[i] / (double)weighty;
    examples->count = 0;
    for (size_t i = 0; mean > 0 && i < count; i++) {
        if (weights[i] > 0) {
            by_row[examples->rows[i]] = fmaxf((float)(weights[i] / mean), FLT_MIN);
            examples->rows[examples->count++] = examples->rows[i];
        }
    }
    examples->weights = by_row;
    examples->weight_unit = mean;
    return examples->count > 0;
}

bool glia_examples_weigh(glia_examples *examples, glia_arena *arena, const glia_data *data,
                         const glia_options *options, bool is_training, glia_error *error) {
    glia_cells cells = {0};
    if (is_training && !find_row_weights(&cells, arena, data, options, error))
        return false;
    if (!cells.first && !options->class_weights)
        return true;
    double *weights = glia_allocate(arena, examples->count, sizeof *weights, error);
    float *by_row = glia_allocate(arena, data->rows, sizeof *by_row, error);
    return weights && by_row && read_row_weights(examples, data, cells, weights, error) &&
           (!options->class_weights ||
            weigh_classes(examples, arena, options->class_weights, weights, error)) &&
           (keep_weighty_rows(examples, weights, by_row) ||
            GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: every row has the weight 0", data->name));
}
