/* An RBF network (Broomhead and Lowe, 1988): radial units and a dense output layer. It is solved,
 * and with options of training the solution is then tuned by backpropagation. */
#include "recipes/fit.h"

#include "base/bounds.h"
#include "base/number.h"
#include "layers/activation.h"
#include "train/defaults.h"
#include "train/options.h"
#include "train/rbf.h"

enum {
    STEPPING = GLIA_OPTIONS_RATE | GLIA_OPTIONS_STEPS | GLIA_OPTIONS_OPTIMIZER,
    TUNING = STEPPING | GLIA_OPTIONS_EPOCHS | GLIA_OPTIONS_VALIDATION
};

/* Centres of each class learn the noise in the labels too, and pay only where classes are many. */
static bool choose_centres(glia_options *options, const glia_schema *schema, glia_error *error) {
    const bool has_classes =
        schema->task == GLIA_TASK_CLASSIFICATION && schema->targets.columns == 1;
    if (options->center_data)
        return (options->init == GLIA_INIT_AUTO && options->centers == GLIA_AUTO) ||
               GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--center-data cannot go with --centers or --init");
    if (options->init == GLIA_INIT_AUTO)
        options->init = has_classes && schema->targets.categories >= 5 ? GLIA_INIT_CLASS_K_MEANS
                                                                       : GLIA_INIT_K_MEANS;
    if (options->init < GLIA_INIT_SAMPLE)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "an RBF network's --init is sample, k-means or class-k-means");
    return glia_option_needs(options->init == GLIA_INIT_CLASS_K_MEANS, has_classes,
                             "init class-k-means", "one target with classes", error);
}

/* A solution's large weights cancel, so careless steps spoil it. L-BFGS can only improve it. */
static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    const bool tunes = glia_options_has(options, TUNING);
    options->output = glia_usual_output(schema);
    if (options->widths == GLIA_WIDTHS_AUTO)
        options->widths = GLIA_WIDTHS_SHARED;
    if (tunes && options->optimizer == GLIA_OPTIMIZER_AUTO && isnan(options->momentum))
        options->optimizer =
            glia_options_has(options, STEPPING) ? GLIA_OPTIMIZER_ADAM : GLIA_OPTIMIZER_LBFGS;
    if (tunes && options->optimizer != GLIA_OPTIMIZER_LBFGS)
        glia_default_real(&options->learning_rate, 0.001);
    if (tunes)
        glia_default_no_validation(options);
    else
        options->solver = GLIA_SOLVER_LEAST_SQUARES;
    return choose_centres(options, schema, error) &&
           glia_option_needs(!isnan(options->init_range), false, "init-range", "--init uniform",
                             error) &&
           glia_option_needs(options->checkpoint && options->checkpoint_every != 0, tunes,
                             "checkpoint", "--epochs of tuning", error);
}

/* The ridge keeps many centres from overfitting, so their number is a matter of cost. */
static bool count_centres(glia_training *training, size_t *count, glia_error *error) {
    glia_options *options = &training->options;
    const size_t rows = training->examples.count;
    if (!options->center_data)
        glia_default_count(&options->centers,
                           glia_min(rows, glia_min(1000, (size_t)(8 * sqrt((double)rows)))));
    *count = options->center_data                ? options->center_data->rows
             : options->centers == GLIA_ALL_ROWS ? rows
                                                 : options->centers;
    if (*count < 2 || (*count > rows && !options->center_data))
        return GLIA_FAIL(
            error, GLIA_ERROR_DATA,
            "an RBF network needs from 2 centres to one for each of its %zu rows, not %zu", rows,
            *count);
    return *count + training->model->schema.targets.features <= GLIA_MAX_SOLVED_COLUMNS ||
           GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                     "an RBF network has at most %d centres and outputs; lower --centers from %zu",
                     GLIA_MAX_SOLVED_COLUMNS, *count);
}

static bool bind_centres(glia_examples *centres, glia_arena *scratch, const glia_training *training,
                         glia_error *error) {
    const glia_data *data = training->options.center_data;
    const glia_schema *schema = &training->model->schema;
    *centres = (glia_examples){.count = data->rows};
    return glia_bind(&centres->inputs, scratch, schema, &schema->inputs, data, GLIA_NOTE_UNKNOWN,
                     error);
}

static bool learn(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    glia_model *model = training->model;
    const bool tunes = options->solver != GLIA_SOLVER_LEAST_SQUARES;
    const glia_span output = glia_activation_name(options->output);
    char layers[2 * GLIA_LAYER_TEXT];
    glia_examples centres;
    size_t count;
    if (!count_centres(training, &count, error) ||
        (options->center_data && !bind_centres(&centres, scratch, training, error)))
        return false;
    glia_format(layers, sizeof layers, "rbf:%zu%s,%zu:%.*s", count,
                options->widths == GLIA_WIDTHS_SHARED ? ":shared" : "",
                model->schema.targets.features, GLIA_QUOTE(output));
    glia_default_count(&options->seed, 0);
    glia_centre_inputs(training);
    training->tunes = true;
    return (!tunes || glia_resolve_descent(options, &model->schema, error)) &&
           glia_build_layers(model, layers, options, error) &&
           glia_solve_rbf(training, options->center_data ? &centres : NULL, !tunes, error) &&
           (!tunes || glia_train(training, error));
}

glia_model *glia_fit_rbf(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "rbf",
                                       .subject = "an RBF network",
                                       .option_groups = GLIA_OPTIONS_FIT | TUNING |
                                                        GLIA_OPTIONS_PENALTY | GLIA_OPTIONS_RBF |
                                                        GLIA_OPTIONS_CENTERS,
                                       .tasks = GLIA_SUPERVISED,
                                       .choose = choose,
                                       .learn = learn};
    return glia_fit(&recipe, data, options, error);
}
