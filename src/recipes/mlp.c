#include "recipes/fit.h"

#include "base/error.h"
#include "base/number.h"
#include "train/defaults.h"
#include "train/options.h"
#include "train/quantiles.h"

static glia_activation output_for(const glia_options *options, const glia_schema *schema) {
    if (options->loss == GLIA_LOSS_CATEGORICAL)
        return GLIA_ACTIVATION_SOFTMAX;
    if (options->loss > GLIA_LOSS_CATEGORICAL && options->loss != GLIA_LOSS_TUBE)
        return GLIA_ACTIVATION_BIPOLAR_STEP;
    if (options->loss == GLIA_LOSS_BINARY || glia_is_textbook(options))
        return GLIA_ACTIVATION_SIGMOID;
    return glia_usual_output(schema);
}

bool glia_choose_output(glia_options *options, const glia_schema *schema, glia_error *error) {
    if (options->output == GLIA_ACTIVATION_AUTO)
        options->output = output_for(options, schema);
    const bool several = schema->targets.columns > 1;
    if (options->output == GLIA_ACTIVATION_SOFTMAX &&
        several == (schema->task == GLIA_TASK_CLASSIFICATION))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a softmax output needs %s",
                         several ? "one target; for rows of shares that add up to 1, use --task "
                                   "regression"
                                 : "classes; use --task classification");
    return true;
}

/* Below the first a validation says little, and past the second its rows are not missed. */
enum { FEWEST_TABLE_ROWS = 40, MOST_REFITTED_ROWS = 100000 };

static bool is_table(const glia_data *data, const glia_options *options) {
    return data->rows >= FEWEST_TABLE_ROWS && !glia_is_textbook(options) && !options->shape &&
           !glia_data_sparse(data) && glia_data_view_of(data, 0).block->shape.rank < 2;
}

/* AdamW forgets over 1 / (rate x decay) steps, which should be a set number of epochs (Wang and
 * Aitchison, 2024). So a small table, with its short epochs, gets more decay. */
static void choose_decay(glia_options *options, size_t rows) {
    if (options->optimizer == GLIA_OPTIMIZER_AUTO && isnan(options->momentum) &&
        isnan(options->learning_rate))
        glia_default_real(&options->weight_decay,
                          fmax(0.05, fmin(3, 10 * (double)options->batch / (double)rows)));
}

/* A first layer narrows so that very wide rows do not take gigabytes of weights. */
static bool design(glia_training *training, glia_arena *scratch, glia_error *error) {
    enum { LIST_SIZE = 64, MOST_WEIGHTS = 1 << 24, MOST_BINS = 1024 };
    glia_options *options = &training->options;
    const glia_schema *schema = &training->model->schema;
    const size_t inputs = schema->inputs.features;
    const size_t width = glia_max(16, glia_min(256, MOST_WEIGHTS / inputs / 16 * 16));
    const size_t each = glia_min(glia_min(32, MOST_BINS / schema->inputs.columns),
                                 (size_t)sqrt((double)training->known.count) / 2);
    const bool has_bins = is_table(training->data, options) && options->scale != GLIA_SCALE_NONE &&
                          options->shift == GLIA_AUTO && options->flip == GLIA_FLIP_AUTO;
    size_t bins = 0;
    if (options->layers)
        return true;

    char *list = glia_allocate(scratch, LIST_SIZE, 1, error);
    if (!list || (has_bins && !glia_count_bins(&training->known, each, &bins, scratch, error)))
        return false;
    if (has_bins)
        glia_format(list, LIST_SIZE, "bins:%zu,%zu,%s128", bins, width,
                    glia_takes_all_rows(options) ? "" : "dropout:0.1,");
    else
        glia_format(list, LIST_SIZE, glia_is_textbook(options) ? "8" : "%zu,128", width);
    options->layers = list;
    if (has_bins)
        choose_decay(options, training->known.count);
    return true;
}

static bool leaves_the_length_open(const glia_options *options) {
    return !options->resume && !glia_takes_all_rows(options) &&
           options->schedule == GLIA_SCHEDULE_AUTO && options->step_epochs == GLIA_AUTO &&
           isnan(options->step_factor) &&
           !glia_options_has(options, GLIA_OPTIONS_EPOCHS | GLIA_OPTIONS_VALIDATION);
}

glia_model *glia_fit_mlp(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "mlp",
                                       .subject = "an MLP",
                                       .option_groups = GLIA_OPTIONS_NETWORK | GLIA_OPTIONS_SHAPE |
                                                        GLIA_OPTIONS_IMAGES | GLIA_OPTIONS_REFIT,
                                       .tasks = GLIA_SUPERVISED,
                                       .choose = glia_choose_output,
                                       .design = design};
    glia_options own = options ? *options : glia_options_default();
    if (data && own.refit == GLIA_SWITCH_AUTO && is_table(data, &own) &&
        data->rows <= MOST_REFITTED_ROWS && leaves_the_length_open(&own))
        own.refit = GLIA_YES;
    return glia_fit(&recipe, data, &own, error);
}
