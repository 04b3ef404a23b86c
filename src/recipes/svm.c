/* Support vector machines (Cortes and Vapnik, 1995): a kernel layer, unless the kernel is linear;
 * the machines' sums; and for several classes or for probabilities, a layer that decides. */
#include "recipes/one_layer.h"

#include "base/bounds.h"
#include "base/number.h"
#include "layers/activation.h"
#include "layers/kernel.h"
#include "train/landmarks.h"
#include "train/svm/machines.h"

enum {
    SHARED = GLIA_OPTIONS_COLUMNS | GLIA_OPTIONS_WEIGHTS | GLIA_OPTIONS_SOLVER |
             GLIA_OPTIONS_MULTICLASS | GLIA_OPTIONS_EPOCHS | GLIA_OPTIONS_FILES | GLIA_OPTIONS_SVM |
             GLIA_OPTIONS_TUBE,
    STEPPING = GLIA_OPTIONS_RATE | GLIA_OPTIONS_STEPS | GLIA_OPTIONS_OPTIMIZER |
               GLIA_OPTIONS_VALIDATION | GLIA_OPTIONS_CENTERS,
    /* A checkpoint brings these along, though the user may not give them. */
    RESUMED = GLIA_OPTIONS_OUTPUT | GLIA_OPTIONS_LOSS | GLIA_OPTIONS_PENALTY,
    /* Past so many for each machine, a linear kernel goes to coordinate descent. */
    MOST_EXACT_LINEAR_ROWS = 5000
};

static bool choose_kernel(glia_options *options, glia_error *error) {
    const bool has_degree = options->degree != GLIA_AUTO;
    const bool has_coef0 = !isnan(options->coef0);
    if (options->kernel == GLIA_KERNEL_AUTO)
        options->kernel = options->solver == GLIA_SOLVER_COORDINATE ? GLIA_KERNEL_LINEAR
                          : has_degree                              ? GLIA_KERNEL_POLYNOMIAL
                                                                    : GLIA_KERNEL_GAUSSIAN;
    const bool is_linear = options->kernel == GLIA_KERNEL_LINEAR;
    const bool is_polynomial = options->kernel == GLIA_KERNEL_POLYNOMIAL;
    const bool takes_coef0 = is_polynomial || options->kernel == GLIA_KERNEL_TANH;
    if (is_polynomial)
        glia_default_count(&options->degree, 3);
    if (takes_coef0)
        glia_default_real(&options->coef0, is_polynomial);
    return glia_option_needs(has_degree, is_polynomial, "degree", "--kernel polynomial", error) &&
           glia_option_needs(has_coef0, takes_coef0, "coef0", "--kernel polynomial or tanh",
                             error) &&
           glia_option_needs(!isnan(options->gamma), !is_linear, "gamma",
                             "a kernel that is not linear", error) &&
           glia_option_needs(options->centers != GLIA_AUTO, !is_linear, "centers",
                             "a kernel that is not linear", error) &&
           glia_option_needs(options->solver == GLIA_SOLVER_COORDINATE, is_linear,
                             "solver coordinate", "--kernel linear", error);
}

/* Nu takes the place of C for classes, and of the tube for numbers. */
static bool choose_formulation(glia_options *options, const glia_schema *schema,
                               glia_error *error) {
    const bool is_regression = schema->task == GLIA_TASK_REGRESSION;
    const bool has_c = !isnan(options->c);
    const bool has_tube = !isnan(options->tube);
    if (schema->task == GLIA_TASK_ONE_CLASS)
        glia_default_real(&options->nu, 0.1);
    const bool has_nu = !isnan(options->nu);
    if (is_regression || !has_nu)
        glia_default_real(&options->c, 1);
    if (is_regression && !has_nu)
        glia_default_real(&options->tube, 0.1);
    /* The plane parts the rows from the origin, which must not lie among them. */
    if (schema->task == GLIA_TASK_ONE_CLASS && options->kernel == GLIA_KERNEL_LINEAR &&
        options->scale == GLIA_SCALE_AUTO && !glia_is_textbook(options))
        options->scale = GLIA_SCALE_MINMAX;
    options->output = is_regression ? GLIA_ACTIVATION_IDENTITY : GLIA_ACTIVATION_BIPOLAR_STEP;
    if (has_nu && options->solver != GLIA_SOLVER_AUTO && options->solver != GLIA_SOLVER_SMO)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--nu and --task one-class need --solver smo");
    return glia_option_needs(has_c, is_regression || !has_nu, "c",
                             "regression, or with classes and no --nu", error) &&
           glia_option_needs(has_tube, is_regression && !has_nu, "tube", "regression, and no --nu",
                             error) &&
           glia_option_needs(options->probabilities == GLIA_YES,
                             schema->task == GLIA_TASK_CLASSIFICATION &&
                                 schema->targets.columns == 1,
                             "probabilities", "one target with classes", error);
}

static bool prepare_steps(glia_options *options, const glia_schema *schema, glia_error *error) {
    if (!glia_options_accept(options, options, SHARED | STEPPING | RESUMED, "--solver sgd", error))
        return false;
    if (glia_takes_all_rows(options) || options->multiclass == GLIA_MULTICLASS_ONE_VS_ONE)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "an SVM's --solver sgd takes batches, and each class against the rest");
    if (options->optimizer == GLIA_OPTIMIZER_AUTO && isnan(options->momentum))
        options->optimizer = GLIA_OPTIMIZER_ADAM;
    options->loss = schema->task == GLIA_TASK_REGRESSION ? GLIA_LOSS_TUBE : GLIA_LOSS_HINGE;
    glia_default_no_validation(options);
    return true;
}

static bool check_exact(glia_options *options, glia_error *error) {
    return glia_options_accept(options, options, SHARED | GLIA_OPTIONS_DUAL,
                               "an SVM without --solver sgd", error) &&
           glia_option_needs(!isnan(options->stop_loss) || !isnan(options->min_change), false,
                             isnan(options->stop_loss) ? "min-change" : "stop-loss", "--solver sgd",
                             error) &&
           glia_option_needs(options->checkpoint && options->checkpoint_every != 0, false,
                             "checkpoint", "--solver sgd", error);
}

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    if (!isnan(options->epsilon) && options->solver == GLIA_SOLVER_AUTO)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--epsilon belongs to Adam; an SVM's is --tube for regression, or "
                         "--tolerance for stopping");
    if (options->solver == GLIA_SOLVER_AUTO && glia_options_has(options, STEPPING))
        options->solver = GLIA_SOLVER_SGD;
    if (options->solver != GLIA_SOLVER_AUTO && options->solver != GLIA_SOLVER_SGD &&
        options->solver < GLIA_SOLVER_SMO)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "an SVM's --solver is smo, coordinate or sgd");
    if (options->multiclass == GLIA_MULTICLASS_SOFTMAX ||
        options->multiclass == GLIA_MULTICLASS_WINNER)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "an SVM's --multiclass is one-vs-one or one-vs-rest");
    return (options->solver == GLIA_SOLVER_SGD ? prepare_steps(options, schema, error)
                                               : check_exact(options, error)) &&
           choose_kernel(options, error) && choose_formulation(options, schema, error);
}

/* A usual row's squared distance from the mean, or for a kernel of products its squared length,
 * becomes 1. For standardised columns that is LIBSVM's 1 / columns. A tanh gets a tenth of it,
 * since it is far from positive definite where it levels off. */
static bool choose_gamma(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    const glia_examples *examples = &training->examples;
    const size_t width = examples->inputs.side->features;
    if (options->kernel == GLIA_KERNEL_LINEAR || !isnan(options->gamma))
        return true;
    double *means = glia_allocate(scratch, width, 2 * sizeof *means, error);
    const double size = options->kernel == GLIA_KERNEL_TANH ? 0.1 : 1;
    double square = 0;
    for (size_t i = 0; means && i < examples->count; i++) {
        square += glia_example_square(examples, i, means + width) / (double)examples->count;
        glia_example_add(examples, examples->rows[i], 1 / (double)examples->count, means + width,
                         means);
    }
    for (size_t k = 0; means && options->kernel == GLIA_KERNEL_GAUSSIAN && k < width; k++)
        square -= means[k] * means[k];
    options->gamma = square > 1e-30 && square < 1e30 ? glia_round_digits(size / square, 6) : 1;
    return means != NULL;
}

/* Linear pairs of very wide rows would take far more weights than the classes alone. */
static bool choose_multiclass(glia_training *training, glia_error *error) {
    glia_options *options = &training->options;
    const size_t classes = training->examples.classes;
    const size_t weights =
        glia_times(glia_pair_count(classes), training->model->schema.inputs.features);
    const bool is_heavy = options->kernel == GLIA_KERNEL_LINEAR && classes > 3 && weights > 1 << 22;
    if (options->multiclass == GLIA_MULTICLASS_AUTO)
        options->multiclass =
            is_heavy || classes > GLIA_MAX_PAIRED_CLASSES || options->solver == GLIA_SOLVER_SGD
                ? GLIA_MULTICLASS_ONE_VS_REST
                : GLIA_MULTICLASS_ONE_VS_ONE;
    if (classes <= 2)
        options->multiclass = GLIA_MULTICLASS_AUTO;
    return options->multiclass != GLIA_MULTICLASS_ONE_VS_ONE ||
           classes <= GLIA_MAX_PAIRED_CLASSES ||
           GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                     "--multiclass one-vs-one takes at most %d classes, not %zu",
                     GLIA_MAX_PAIRED_CLASSES, classes);
}

static void choose_solver(glia_options *options, const glia_examples *examples) {
    const size_t rows = options->multiclass == GLIA_MULTICLASS_ONE_VS_ONE
                            ? glia_divide_up(2 * examples->count, examples->classes)
                            : examples->count;
    if (options->solver == GLIA_SOLVER_AUTO)
        options->solver = options->kernel == GLIA_KERNEL_LINEAR && rows > MOST_EXACT_LINEAR_ROWS &&
                                  isnan(options->nu)
                              ? GLIA_SOLVER_COORDINATE
                              : GLIA_SOLVER_SMO;
    const bool is_smo = options->solver == GLIA_SOLVER_SMO;
    glia_default_real(&options->tolerance, is_smo ? 1e-3 : 0.1);
    glia_default_count(
        &options->epochs,
        glia_max(is_smo ? 100 : 1000, glia_min(100000, (is_smo ? 50000000 : 5000000) / rows)));
    if (is_smo)
        glia_default_real(&options->cache, 256);
    else
        glia_default_count(&options->seed, 0);
}

/* Moving the origin changes neither a Gaussian nor, with a free bias, a plane. */
static bool design(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    if (options->kernel == GLIA_KERNEL_GAUSSIAN ||
        (options->kernel == GLIA_KERNEL_LINEAR && options->task != GLIA_TASK_ONE_CLASS))
        glia_centre_inputs(training);
    if (!choose_multiclass(training, error))
        return false;
    if (options->solver != GLIA_SOLVER_SGD)
        choose_solver(options, &training->examples);
    return glia_examples_keep_sparse(&training->examples, scratch, error) &&
           choose_gamma(training, scratch, error);
}

/* `vectors` is NULL for a linear kernel. */
static bool build(glia_training *training, const glia_examples *vectors, glia_arena *scratch,
                  glia_error *error) {
    const glia_options *options = &training->options;
    const size_t classes = training->examples.classes;
    const bool is_pairwise = options->multiclass == GLIA_MULTICLASS_ONE_VS_ONE;
    const bool calibrates = options->probabilities == GLIA_YES;
    const glia_span output = glia_activation_name(
        is_pairwise || calibrates ? GLIA_ACTIVATION_IDENTITY : options->output);
    char parts[3][GLIA_LAYER_TEXT] = {""};
    char layers[sizeof parts];
    glia_options start = *options;
    start.init = GLIA_INIT_ZERO;
    if (vectors)
        glia_landmarks_spell(parts[0], glia_kernel_function_of(options), vectors);
    if (vectors && is_pairwise)
        glia_format(parts[1], sizeof parts[1], "pairs:%zu", classes);
    else
        glia_format(parts[1], sizeof parts[1], "%zu:%.*s",
                    is_pairwise ? glia_pair_count(classes)
                                : training->model->schema.targets.features,
                    GLIA_QUOTE(output));
    if (calibrates)
        glia_format(parts[2], sizeof parts[2], ",probabilities:%zu:one-vs-%s", classes,
                    options->multiclass == GLIA_MULTICLASS_ONE_VS_REST ? "rest" : "one");
    else if (is_pairwise)
        glia_format(parts[2], sizeof parts[2], ",vote:%zu", classes);
    glia_format(layers, sizeof layers, "%s%s%s%s", parts[0], vectors ? "," : "", parts[1],
                parts[2]);
    start.textbook = GLIA_NO;
    return glia_build_layers(training->model, layers, &start, error) &&
           (!vectors || glia_landmarks_store(&training->model->network, vectors, scratch, error));
}

static bool learn_by_steps(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    const bool is_linear = options->kernel == GLIA_KERNEL_LINEAR;
    glia_random random = glia_random_stream(options->seed, GLIA_STREAM_SAMPLE, 0);
    glia_examples landmarks;
    options->l2 = 1 / options->c;
    if (!is_linear)
        glia_default_count(&options->centers, glia_min(training->examples.count, 1000));
    return (is_linear || glia_examples_sample(&landmarks, scratch, &training->examples,
                                              options->centers, &random, error)) &&
           glia_default_linear_rate(training, scratch, error) &&
           build(training, is_linear ? NULL : &landmarks, scratch, error) &&
           glia_start_at_the_mean(training, scratch, error) &&
           glia_resolve_descent(options, &training->model->schema, error) &&
           glia_train(training, error);
}

static bool learn(glia_training *training, glia_arena *scratch, glia_error *error) {
    const bool is_linear = training->options.kernel == GLIA_KERNEL_LINEAR;
    glia_machines machines;
    glia_examples support;
    bool is_whole;
    if (training->options.solver == GLIA_SOLVER_SGD)
        return learn_by_steps(training, scratch, error);
    if (!glia_machines_plan(&machines, training, scratch, error) ||
        (is_linear && !build(training, NULL, scratch, error)) ||
        !glia_machines_solve(&machines, &is_whole, error) ||
        !glia_machines_record(&machines, is_whole, &support, scratch, error) ||
        (!is_linear && !build(training, &support, scratch, error)))
        return false;
    glia_machines_store(&machines, &support);
    return true;
}

glia_model *glia_fit_svm(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "svm",
                                       .subject = "an SVM",
                                       .option_groups = SHARED | STEPPING | GLIA_OPTIONS_DUAL,
                                       .tasks = GLIA_SUPERVISED | GLIA_TASK(GLIA_TASK_ONE_CLASS),
                                       .choose = choose,
                                       .design = design,
                                       .learn = learn};
    return glia_fit(&recipe, data, options, error);
}
