/* Linear and logistic regression: one dense layer, and a solver for it. */
#include "recipes/one_layer.h"

#include "data/infer.h"

enum {
    STEPPING = GLIA_OPTIONS_RATE | GLIA_OPTIONS_STEPS,
    SHARED = GLIA_OPTIONS_FIT | GLIA_OPTIONS_OPTIMIZER | GLIA_OPTIONS_PENALTY | GLIA_OPTIONS_SOLVER
};

/* Options that belong to a solver choose it. */
static glia_solver usual_solver(const glia_options *options, bool is_linear) {
    if (options->optimizer == GLIA_OPTIMIZER_LBFGS || !isnan(options->tolerance))
        return GLIA_SOLVER_LBFGS;
    if (glia_is_textbook(options) || glia_options_has(options, STEPPING | GLIA_OPTIONS_OPTIMIZER))
        return GLIA_SOLVER_SGD;
    const bool iterates = glia_options_has(options, GLIA_OPTIONS_EPOCHS | GLIA_OPTIONS_VALIDATION |
                                                        GLIA_OPTIONS_START) ||
                          options->loss > GLIA_LOSS_SQUARED || !isnan(options->huber_delta);
    return is_linear && !iterates ? GLIA_SOLVER_LEAST_SQUARES : GLIA_SOLVER_LBFGS;
}

static bool check_least_squares(glia_options *options, glia_error *error) {
    const unsigned groups = GLIA_OPTIONS_COLUMNS | GLIA_OPTIONS_WEIGHTS | GLIA_OPTIONS_PENALTY |
                            GLIA_OPTIONS_SOLVER | GLIA_OPTIONS_LOSS | GLIA_OPTIONS_FILES;
    const char *others = "--solver lbfgs or sgd";
    return glia_options_accept(options, options, groups, "least squares", error) &&
           glia_option_needs(options->loss > GLIA_LOSS_SQUARED || !isnan(options->huber_delta),
                             false, "loss huber", others, error) &&
           glia_option_needs(options->checkpoint && options->checkpoint_every != 0, false,
                             "checkpoint", others, error);
}

static bool prepare_solver(glia_options *options, glia_error *error) {
    const bool is_lbfgs = options->solver == GLIA_SOLVER_LBFGS;
    if (options->solver > GLIA_SOLVER_SGD)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "that --solver applies only to a map or an SVM");
    if (options->optimizer == GLIA_OPTIMIZER_AUTO && isnan(options->momentum))
        options->optimizer = is_lbfgs                    ? GLIA_OPTIMIZER_LBFGS
                             : glia_is_textbook(options) ? GLIA_OPTIMIZER_SGD
                                                         : GLIA_OPTIMIZER_ADAM;
    glia_default_init(options, GLIA_INIT_ZERO);
    glia_default_no_validation(options);
    return is_lbfgs == (options->optimizer == GLIA_OPTIMIZER_LBFGS) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "that --optimizer or --momentum does not go with that --solver");
}

static bool choose_linear(glia_options *options, const glia_schema *schema, glia_error *error) {
    (void)schema;
    if (options->solver == GLIA_SOLVER_AUTO)
        options->solver = usual_solver(options, true);
    if (options->loss > GLIA_LOSS_HUBER)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "linear regression's --loss is squared or huber");
    const bool ok = options->solver != GLIA_SOLVER_LEAST_SQUARES
                        ? prepare_solver(options, error)
                        : check_least_squares(options, error);
    options->output = GLIA_ACTIVATION_IDENTITY;
    glia_default_real(&options->l2, 0);
    return ok;
}

static bool choose_logistic(glia_options *options, const glia_schema *schema, glia_error *error) {
    if (options->solver == GLIA_SOLVER_LEAST_SQUARES)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--solver least-squares does not apply to logistic regression");
    if (options->multiclass >= GLIA_MULTICLASS_WINNER)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "logistic regression's --multiclass is softmax or one-vs-rest");
    if (options->solver == GLIA_SOLVER_AUTO)
        options->solver = usual_solver(options, false);
    if (options->multiclass == GLIA_MULTICLASS_AUTO && glia_has_many_classes(schema))
        options->multiclass = GLIA_MULTICLASS_SOFTMAX;
    const bool is_joint = options->multiclass == GLIA_MULTICLASS_SOFTMAX;
    options->output = is_joint || glia_has_many_classes(schema) ? GLIA_ACTIVATION_SOFTMAX
                                                                : GLIA_ACTIVATION_SIGMOID;
    options->loss = is_joint ? GLIA_LOSS_CATEGORICAL : GLIA_LOSS_BINARY;
    return glia_option_needs(is_joint, schema->targets.columns == 1, "multiclass softmax",
                             "one target", error) &&
           prepare_solver(options, error);
}

/* Least squares takes memory by the square of the columns, and time by their cube, so wide data
 * goes to L-BFGS unless the user has chosen. */
static bool design_linear(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    const glia_schema *schema = &training->model->schema;
    const size_t rows = training->examples.count;
    const size_t width = schema->inputs.features + schema->targets.features;
    glia_centre_inputs(training);
    if (!glia_is_textbook(options))
        glia_centre_far_columns(&training->examples.targets,
                                (glia_row_list){training->examples.rows, rows});
    if (options->solver != GLIA_SOLVER_LEAST_SQUARES)
        return glia_default_linear_rate(training, scratch, error);
    if ((training->given && training->given->solver != GLIA_SOLVER_AUTO) ||
        width <= (training->examples.inputs.sparse ? 1024 : glia_min(4096, glia_max(1024, rows))))
        return true;
    options->solver = GLIA_SOLVER_LBFGS;
    return prepare_solver(options, error) && glia_resolve_loop(options, rows, error);
}

/* Over 100 inputs the penalty grows with them, so that the sum that it allows does not. */
static bool design_logistic(glia_training *training, glia_arena *scratch, glia_error *error) {
    const double inputs = glia_examples_row_length(&training->examples);
    glia_default_real(&training->options.l2,
                      glia_is_textbook(&training->options) ? 0 : fmax(1, inputs / 100));
    glia_centre_inputs(training);
    return glia_default_linear_rate(training, scratch, error);
}

glia_model *glia_fit_linear(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "linear",
                                       .subject = "linear regression",
                                       .option_groups = SHARED | GLIA_OPTIONS_LOSS,
                                       .tasks = GLIA_TASK(GLIA_TASK_REGRESSION),
                                       .choose = choose_linear,
                                       .design = design_linear};
    return glia_fit(&recipe, data, options, error);
}

glia_model *glia_fit_logistic(const glia_data *data, const glia_options *options,
                              glia_error *error) {
    static const glia_recipe recipe = {.kind = "logistic",
                                       .subject = "logistic regression",
                                       .option_groups = SHARED | GLIA_OPTIONS_MULTICLASS,
                                       .tasks = GLIA_TASK(GLIA_TASK_CLASSIFICATION),
                                       .choose = choose_logistic,
                                       .design = design_logistic};
    return glia_fit(&recipe, data, options, error);
}
