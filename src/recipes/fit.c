#include "recipes/fit.h"

#include "base/number.h"
#include "data/categories.h"
#include "data/infer.h"
#include "layers/activation.h"
#include "layers/bins.h"
#include "layers/kernel.h"
#include "recipes/images.h"
#include "train/centres.h"
#include "train/checkpoint.h"
#include "train/defaults.h"
#include "train/landmarks.h"
#include "train/least_squares.h"
#include "train/options.h"
#include "train/quantiles.h"

bool glia_choose_rows(glia_training *training, glia_arena *scratch, bool loops, glia_error *error) {
    glia_options *options = &training->options;
    glia_examples *examples = &training->examples;
    const glia_schema *schema = &training->model->schema;
    if (!glia_examples_select(examples, scratch, schema, training->data, error) ||
        !glia_examples_weigh(examples, scratch, training->data, options, true, error) ||
        (loops && !glia_resolve_loop(options, examples->count, error)))
        return false;
    training->known = *examples;
    if (!(options->validation > 0))
        return true;
    training->known.rows = glia_allocate(scratch, examples->count, sizeof(uint32_t), error);
    if (!training->known.rows)
        return false;
    memcpy(training->known.rows, examples->rows, examples->count * sizeof(uint32_t));
    const bool ok = glia_examples_split(examples, &training->validation, scratch,
                                        options->validation, options->seed, error);
    if (options->refit != GLIA_YES)
        training->known = *examples;
    return ok;
}

bool glia_bind_rows(glia_training *training, glia_arena *scratch, glia_remarks remarks,
                    glia_error *error) {
    const glia_schema *schema = &training->model->schema;
    const glia_data *own = training->options.validation_data;
    glia_examples *validation = &training->validation;
    if (!glia_bind(&training->examples.inputs, scratch, schema, &schema->inputs, training->data,
                   remarks, error))
        return false;
    validation->inputs = training->known.inputs = training->examples.inputs;
    if (own && !(glia_examples_select(validation, scratch, schema, own, error) &&
                 glia_examples_weigh(validation, scratch, own, &training->options, false, error) &&
                 glia_bind(&validation->inputs, scratch, schema, &schema->inputs, own,
                           GLIA_NOTE_UNKNOWN, error)))
        return false;
    if (schema->mirrors) {
        training->examples.targets = training->examples.inputs;
        validation->targets = validation->inputs;
    }
    return true;
}

/* These models fill every row in, and would take gigabytes and hours for a file of megabytes. */
static bool check_sparse_width(const glia_recipe *recipe, const glia_training *training,
                               glia_error *error) {
    enum { MOST_COLUMNS = 1 << 16 };
    const glia_binding *inputs = &training->examples.inputs;
    const bool fills_in = recipe->option_groups & (GLIA_OPTIONS_RBF | GLIA_OPTIONS_MAP) ||
                          training->model->schema.mirrors;
    return !fills_in || !inputs->sparse || inputs->side->columns <= MOST_COLUMNS ||
           GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                     "%s has %zu sparse columns, but %s takes at most %d; use --model svm, linear, "
                     "logistic or mlp",
                     training->data->name, inputs->side->columns, recipe->subject, MOST_COLUMNS);
}

static bool choose_task(const glia_recipe *recipe, const glia_data *data, glia_options *options,
                        glia_error *error) {
    const bool is_open = options->task == GLIA_TASK_AUTO;
    if (is_open && (recipe->tasks & GLIA_SUPERVISED) != GLIA_SUPERVISED)
        options->task = (glia_task)__builtin_ctz(recipe->tasks);
    if (is_open && recipe->tasks & GLIA_TASK(GLIA_TASK_CLUSTERING) && !options->target &&
        data->target_columns == 0)
        options->task = GLIA_TASK_CLUSTERING;
    if (!is_open && !(recipe->tasks & GLIA_TASK(options->task)))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "the task does not apply to %s; choose another --model or --task",
                         recipe->subject);
    return options->task < GLIA_TASK_RECONSTRUCTION || !options->target ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "--target does not apply to a task that learns from the inputs alone; leave "
                     "columns out with --ignore");
}

/* A model of classes makes them of any numbers. */
static bool check_classes(const glia_recipe *recipe, const glia_inference *job, glia_error *error) {
    const glia_field *field = job->schema->targets.fields;
    return recipe->tasks & GLIA_TASK(GLIA_TASK_REGRESSION) || !field ||
           !glia_hardly_repeats(field->categories.count, job->data->rows) ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s: the target, %s, has %zu values in %zu rows, but %s takes classes; for a "
                     "quantity use "
                     "--model linear or mlp, or else give --task classification",
                     job->data->name, glia_label_column(field->name, field->source).text,
                     field->categories.count, job->data->rows, recipe->subject);
}

static bool fit_targets(const glia_recipe *recipe, const glia_inference *job, glia_roles *roles,
                        glia_options *options, glia_error *error) {
    glia_schema *schema = job->schema;
    const bool is_asked = options->task != GLIA_TASK_AUTO;
    if (!choose_task(recipe, job->data, options, error) ||
        !glia_choose_roles(roles, job->scratch, job->data, options, error))
        return false;
    schema->source_columns = job->data->columns - job->data->target_columns;
    schema->task = options->task;
    schema->mirrors = options->task == GLIA_TASK_RECONSTRUCTION;
    if ((options->task >= GLIA_TASK_CLUSTERING &&
         !glia_side_of_numbers(&schema->targets, job->arena, schema->source_columns, 1, error)) ||
        (options->task < GLIA_TASK_RECONSTRUCTION &&
         !glia_infer_targets(job, roles->targets, options->task, error)) ||
        (!is_asked && !check_classes(recipe, job, error)) ||
        !recipe->choose(options, schema, error))
        return false;
    options->task = schema->task;
    if (options->scale == GLIA_SCALE_AUTO && glia_is_textbook(options))
        options->scale = GLIA_SCALE_NONE;
    glia_schema_set_output(schema, options->output);
    return true;
}

/* A map resolves the loop's options itself. */
static bool takes_the_loop(const glia_recipe *recipe, const glia_options *options) {
    if (recipe->option_groups & GLIA_OPTIONS_DUAL)
        return options->solver == GLIA_SOLVER_SGD;
    return options->solver != GLIA_SOLVER_LEAST_SQUARES &&
           !(recipe->option_groups & GLIA_OPTIONS_MAP);
}

/* The encoder sees only rows that the finished model learns from. */
static bool fit_schema(const glia_recipe *recipe, glia_training *training, glia_arena *scratch,
                       glia_error *error) {
    glia_options *options = &training->options;
    glia_schema *schema = &training->model->schema;
    const glia_inference job = {schema, &training->model->arena, scratch, training->data};
    glia_roles roles;
    if (training->data->rows == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no rows", training->data->name);
    if (!fit_targets(recipe, &job, &roles, options, error) ||
        !glia_choose_rows(training, scratch, takes_the_loop(recipe, options), error))
        return false;
    const glia_examples *examples = &training->examples;
    const glia_row_list rows = {training->known.rows, training->known.count};
    const bool keeps_constants =
        !glia_schema_has_targets(schema) || options->shape || glia_is_textbook(options);
    if (!glia_infer_inputs(&job, &roles, keeps_constants, rows, error) ||
        !glia_choose_shape(schema, options, error))
        return false;
    if (schema->mirrors)
        schema->targets = schema->inputs;
    if (!glia_bind_rows(training, scratch, GLIA_QUIET, error) ||
        !check_sparse_width(recipe, training, error) ||
        !glia_fit_input_scaling(&job, &examples->inputs, rows, options->scale,
                                glia_channel_layout_of(schema, options), error))
        return false;
    glia_side_settle(&schema->inputs);
    return glia_fit_target_scaling(&job, &examples->targets, rows, options->scale, error);
}

/* What the options put in front, the hidden layers, then an output layer that fits the targets. */
static bool build_network(glia_model *model, glia_options *options, glia_arena *scratch,
                          glia_error *error) {
    const glia_span hidden = glia_span_trim(glia_span_of(options->layers));
    const glia_span output = glia_activation_name(options->output);
    char first[GLIA_LAYER_TEXT] = "";
    const size_t size = hidden.length + 2 * sizeof first;
    char *list = glia_allocate(scratch, size, 1, error);
    if (!list)
        return false;
    glia_spell_image_layers(first, options);
    if (options->noise > 0)
        glia_format(first, sizeof first, "noise:%s,", glia_format_number(options->noise).text);
    if (options->associations != GLIA_AUTO && options->associations > 0)
        glia_format(first, sizeof first, "association:%zu,", options->associations);
    glia_format(list, size, "%s%.*s%s%zu:%.*s", first, (int)hidden.length, hidden.start,
                hidden.length ? "," : "", model->schema.targets.features, GLIA_QUOTE(output));
    return glia_build_layers(model, list, options, error) &&
           (!model->schema.mirrors || options->output == GLIA_ACTIVATION_BIPOLAR_STEP ||
            glia_model_check_code(model, error));
}

bool glia_build_layers(glia_model *model, const char *layers, const glia_options *options,
                       glia_error *error) {
    glia_side_settle(&model->schema.inputs);
    glia_side_settle(&model->schema.targets);
    if (!glia_build_network(model, glia_schema_feature_shape(&model->schema), glia_span_of(layers),
                            options, error))
        return false;
    glia_model_link_output(model);
    return true;
}

bool glia_start_at_the_mean(const glia_training *training, glia_arena *scratch, glia_error *error) {
    const glia_examples *examples = &training->examples;
    const glia_network *network = &training->model->network;
    const glia_activation output = training->model->schema.output;
    const size_t count = examples->targets.side->features;
    const double mass = glia_examples_weight(examples);
    float *biases = network->parameters + glia_network_output(network)->tensors[GLIA_BIASES].offset;
    double *sums = glia_allocate(scratch, count, 2 * sizeof *sums, error);
    for (size_t i = 0; sums && i < examples->count; i++) {
        glia_encode_exactly(&examples->targets, examples->rows[i], sums + count);
        for (size_t k = 0; k < count; k++)
            sums[k] += glia_example_weight(examples, i) * sums[count + k];
    }
    for (size_t k = 0; sums && k < count; k++) {
        if (output == GLIA_ACTIVATION_IDENTITY)
            biases[k] = (float)(sums[k] / mass);
        else if (output == GLIA_ACTIVATION_SOFTMAX || output == GLIA_ACTIVATION_SIGMOID)
            biases[k] =
                (float)log(fmax(sums[k], 0.5) /
                           (output == GLIA_ACTIVATION_SOFTMAX ? mass : fmax(mass - sums[k], 0.5)));
    }
    return sums != NULL;
}

void glia_centre_inputs(const glia_training *training) {
    const glia_examples *examples = &training->examples;
    if (glia_is_textbook(&training->options) || training->model->schema.mirrors)
        return;
    glia_centre_far_columns(&examples->inputs, (glia_row_list){examples->rows, examples->count});
    glia_side_settle(&training->model->schema.inputs);
}

glia_activation glia_usual_output(const glia_schema *schema) {
    if (schema->task != GLIA_TASK_CLASSIFICATION)
        return GLIA_ACTIVATION_IDENTITY;
    return schema->targets.fields[0].categories.count > 2 ? GLIA_ACTIVATION_SOFTMAX
                                                          : GLIA_ACTIVATION_SIGMOID;
}

static bool check_own_layers(const glia_network *network, glia_error *error) {
    for (size_t i = 0; i < network->layer_count; i++)
        if (network->layers[i].kind->is_for_svm)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "layer %zu, \"%s\", can only be made by --model svm", i + 1,
                             network->layers[i].text);
    return true;
}

bool glia_build_network(glia_model *model, glia_shape in, glia_span layers,
                        const glia_options *options, glia_error *error) {
    return glia_network_plan(&model->network, &model->arena, in, layers, glia_is_textbook(options),
                             error) &&
           (options->kernel != GLIA_KERNEL_AUTO || check_own_layers(&model->network, error)) &&
           glia_network_initialise(&model->network, &model->arena, options->init,
                                   options->init_range, options->seed, error);
}

static bool descend(glia_training *training, glia_arena *scratch, glia_error *error) {
    const glia_network *network = &training->model->network;
    const uint64_t seed = training->options.seed;
    return glia_landmarks_sample(network, &training->examples, seed, scratch, error) &&
           glia_place_radial_layers(network, &training->examples, seed, scratch->context, error) &&
           glia_place_bins(network, &training->known, scratch, error) &&
           (network->layers->kind != &glia_bins_layer ||
            glia_start_at_the_mean(training, scratch, error)) &&
           glia_train(training, error);
}

/* A whole run whose rates add up to twice those of the trial up to its best epoch, since a run that
 * cools down overfits later. */
static size_t proven_epochs(const glia_options *options, size_t rows, size_t best_epoch) {
    enum { FEWEST_STEPS = 100 };
    const glia_timetable timetable = {options, 0, 2 * (double)options->epochs};
    double sums[2] = {0};
    for (size_t epoch = 0; epoch < options->epochs; epoch++)
        sums[epoch >= best_epoch] += glia_timetable_rate(&timetable, 2 * epoch + 1);
    const double share = sums[0] > 0 ? sums[0] / (sums[0] + sums[1]) : 1;
    const size_t fewest = glia_max(2, FEWEST_STEPS / glia_divide_up(rows, options->batch));
    return glia_min(options->epochs,
                    glia_max(fewest, (size_t)ceil(2 * share * (double)options->epochs)));
}

static bool refit(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    glia_model *model = training->model;
    if (options->refit != GLIA_YES || !(options->validation > 0) ||
        model->history.best_epoch == 0 || model->history.stop == GLIA_STOP_CALLBACK)
        return true;
    const glia_checkpoint resumed = training->resumed;
    options->epochs = proven_epochs(options, training->known.count, model->history.best_epoch);
    options->validation = 0;
    options->patience = GLIA_AUTO;
    training->examples = training->known;
    training->validation.count = 0;
    training->resumed.model = NULL;
    const glia_history trial = model->history;
    model->history = glia_history_empty(scratch->context);
    model->history.arena = trial.arena;
    model->history.trial = trial.epochs;
    model->history.trial_count = trial.epoch_count;
    glia_network_restart(&model->network, options->init, options->init_range, options->seed);
    const bool ok = descend(training, scratch, error);
    training->resumed = resumed;
    return ok;
}

static bool learn(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    glia_model *model = training->model;
    if (options->solver == GLIA_SOLVER_LEAST_SQUARES)
        return build_network(model, options, scratch, error) &&
               glia_solve_least_squares(training, error);
    if (!glia_resolve_descent(options, &model->schema, error) ||
        !glia_resolve_start(options, error) || !build_network(model, options, scratch, error))
        return false;
    const glia_layer *first = glia_model_centres(model);
    if (first &&
        (!glia_is_kernel_layer(first) || first->setting.kernel.kind == GLIA_KERNEL_GAUSSIAN))
        glia_centre_inputs(training);
    return descend(training, scratch, error) && refit(training, scratch, error);
}

/* The part of the check that needs no training. */
static bool check_threshold(const glia_training *training, glia_error *error) {
    const glia_side *targets = &training->model->schema.targets;
    return glia_option_needs(!isnan(training->options.threshold),
                             targets->categories == 2 && targets->columns == 1, "threshold",
                             "a target of two classes", error);
}

glia_model *glia_fit(const glia_recipe *recipe, const glia_data *data, const glia_options *options,
                     glia_error *error) {
    glia_training training = {.given = options, .data = data};
    if (!GLIA_GIVEN(data, error) ||
        !glia_options_accept(&training.options, options, recipe->option_groups, recipe->subject,
                             error))
        return NULL;
    glia_arena scratch = {.context = data->arena.context};
    glia_model *model = training.model = glia_model_empty(scratch.context, error);
    if (!model)
        return NULL;
    model->kind = recipe->kind;
    training.callers_mode = glia_float_mode_enter();
    const bool ok = glia_checkpoint_open(&training.resumed, &scratch, &training.options, error) &&
                    fit_schema(recipe, &training, &scratch, error) &&
                    check_threshold(&training, error) &&
                    (!recipe->design || recipe->design(&training, &scratch, error)) &&
                    (recipe->learn ? recipe->learn : learn)(&training, &scratch, error) &&
                    (isnan(training.options.threshold) ||
                     glia_model_set_threshold(model, training.options.threshold, error));
    glia_float_mode_set(training.callers_mode);
    glia_model_free(training.resumed.model);
    glia_arena_free(&scratch);
    if (ok) {
        glia_model_fold(model);
        return model;
    }
    glia_model_free(model);
    return NULL;
}
