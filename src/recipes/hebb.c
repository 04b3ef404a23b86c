/* Hebb's rule is one pass of descent on -y s. With the inputs as their own targets it sums the
 * outer products of the patterns, which is an associative memory. */
#include "recipes/one_layer.h"

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    const bool is_scaled = options->scale != GLIA_SCALE_AUTO && options->scale != GLIA_SCALE_NONE;
    glia_choose_rule(options, GLIA_ACTIVATION_BIPOLAR_STEP, GLIA_LOSS_HEBB);
    glia_default_real(&options->learning_rate, 1);
    glia_default_count(&options->epochs, 1);
    if (options->schedule == GLIA_SCHEDULE_AUTO)
        options->schedule = GLIA_SCHEDULE_CONSTANT;
    if (options->shuffle == GLIA_SWITCH_AUTO)
        options->shuffle = GLIA_NO;
    /* Without centring, images too, the brightest class would win every row. */
    if (options->scale == GLIA_SCALE_AUTO && !glia_is_textbook(options))
        options->scale = schema->mirrors ? GLIA_SCALE_NONE : GLIA_SCALE_STANDARD;
    return !(schema->mirrors && is_scaled) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "--scale does not apply to a memory, whose two values become -1 and 1");
}

static bool find_two_values(const glia_training *training, double *cells, double found[2],
                            glia_error *error) {
    const glia_examples *examples = &training->examples;
    const glia_side *side = examples->inputs.side;
    size_t count = 0;
    for (size_t i = 0; i < examples->count; i++) {
        glia_binding_read(&examples->inputs, examples->rows[i], cells);
        for (size_t j = 0; j < side->columns; j++) {
            const glia_field *field = glia_side_field(side, j);
            if (!field->categories.count &&
                (isnan(cells[j]) || cells[j] == found[0] || cells[j] == found[1]))
                continue;
            if (count == 2 || field->categories.count)
                return GLIA_FAIL(
                    error, GLIA_ERROR_DATA,
                    "%s: row %zu, %s holds %s, but a memory's patterns are made of two "
                    "numbers, such as 0 and 1",
                    training->data->name, (size_t)examples->rows[i] + 1,
                    glia_label_column(field->name, field->source + j - field->first_column).text,
                    field->categories.count ? "text" : "a third value");
            found[count++] = cells[j];
        }
    }
    return count == 2 || GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: its patterns hold only one value",
                                   training->data->name);
}

/* The two values become -1 and 1, and a missing cell 0, which has no say. */
static bool design(glia_training *training, glia_arena *scratch, glia_error *error) {
    const glia_side *side = &training->model->schema.inputs;
    double found[2] = {NAN, NAN};
    if (!training->model->schema.mirrors)
        return true;
    double *cells = glia_allocate(scratch, side->columns, sizeof *cells, error);
    if (!cells || !find_two_values(training, cells, found, error))
        return false;
    for (size_t j = 0; j < side->columns; j++) {
        side->scaling.centre[j] = side->scaling.fill[j] = found[0] / 2 + found[1] / 2;
        side->scaling.scale[j] = 1 / fabs(found[0] / 2 - found[1] / 2);
    }
    return true;
}

glia_model *glia_fit_hebb(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "hebb",
                                       .subject = "Hebb's rule",
                                       .option_groups = GLIA_OPTIONS_FIT,
                                       .tasks = GLIA_TASK(GLIA_TASK_CLASSIFICATION) |
                                                GLIA_TASK(GLIA_TASK_RECONSTRUCTION),
                                       .choose = choose,
                                       .design = design};
    return glia_fit(&recipe, data, options, error);
}
