#include "recipes/fit.h"

#include "base/number.h"
#include "data/infer.h"
#include "layers/activation.h"
#include "train/checkpoint.h"
#include "train/defaults.h"
#include "train/examples.h"
#include "train/options.h"

bool glia_choose_rows(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    glia_examples *examples = &training->examples;
    const glia_schema *schema = &training->model->schema;
    return glia_examples_select(examples, scratch, schema, training->data, error) &&
           glia_examples_weigh(examples, scratch, training->data, options, true, error) &&
           glia_resolve_descent(options, schema->output, error) &&
           glia_resolve_loop(options, examples->count, error) &&
           (!(options->validation > 0) ||
            glia_examples_split(examples, &training->validation, scratch, options->validation,
                                options->seed, error));
}

bool glia_bind_rows(glia_training *training, glia_arena *scratch, glia_remarks remarks,
                    glia_error *error) {
    const glia_schema *schema = &training->model->schema;
    const glia_data *own = training->options.validation_data;
    glia_examples *validation = &training->validation;
    if (!glia_bind(&training->examples.inputs, scratch, schema, &schema->inputs, training->data,
                   remarks, error))
        return false;
    validation->inputs = training->examples.inputs;
    return !own ||
           (glia_examples_select(validation, scratch, schema, own, error) &&
            glia_examples_weigh(validation, scratch, own, &training->options, false, error) &&
            glia_bind(&validation->inputs, scratch, schema, &schema->inputs, own, GLIA_NOTE_UNKNOWN,
                      error));
}

static bool choose_task(const glia_recipe *recipe, glia_options *options, glia_error *error) {
    if (recipe->task == GLIA_TASK_AUTO)
        return true;
    if (options->task != GLIA_TASK_AUTO && options->task != recipe->task)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "that --task does not apply to %s",
                         recipe->subject);
    options->task = recipe->task;
    return true;
}

/* The encoder sees the training rows alone. */
static bool fit_schema(const glia_recipe *recipe, glia_training *training, glia_arena *scratch,
                       glia_error *error) {
    glia_options *options = &training->options;
    glia_schema *schema = &training->model->schema;
    const glia_inference job = {schema, &training->model->arena, scratch, training->data};
    glia_roles roles;
    if (training->data->rows == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no rows", training->data->name);
    if (!choose_task(recipe, options, error) ||
        !glia_choose_roles(&roles, scratch, training->data, options, error) ||
        !glia_infer_targets(&job, roles.targets, options->task, error) ||
        !recipe->choose(options, schema, error))
        return false;
    options->task = schema->task;
    glia_schema_set_output(schema, options->output);
    if (!glia_choose_rows(training, scratch, error))
        return false;
    const glia_examples *examples = &training->examples;
    const glia_row_list rows = {examples->rows, examples->count};
    return glia_infer_inputs(&job, roles.inputs, rows, error) &&
           glia_bind_rows(training, scratch, GLIA_QUIET, error) &&
           glia_fit_input_scaling(&job, &examples->inputs, rows, options->scale, error) &&
           glia_fit_target_scaling(&job, &examples->targets, rows, options->scale, error);
}

/* The hidden layers of the options, then an output layer that fits the targets. */
static bool build_network(glia_model *model, glia_options *options, glia_arena *scratch,
                          glia_error *error) {
    const glia_span hidden = glia_span_trim(glia_span_of(options->layers));
    const size_t size = hidden.length + sizeof(((glia_layer *)0)->text);
    char *list = glia_allocate(scratch, size, 1, error);
    if (!list)
        return false;
    const glia_span output = glia_activation_name(options->output);
    glia_format(list, size, "%.*s%s%zu:%.*s", (int)hidden.length, hidden.start,
                hidden.length ? "," : "", model->schema.targets.features, GLIA_QUOTE(output));
    return glia_resolve_start(options, error) &&
           glia_network_plan(&model->network, &model->arena,
                             glia_schema_feature_shape(&model->schema), glia_span_of(list),
                             error) &&
           glia_network_initialise(&model->network, &model->arena, options->init,
                                   options->init_range, options->seed, error);
}

glia_model *glia_fit(const glia_recipe *recipe, const glia_data *data, const glia_options *options,
                     glia_error *error) {
    glia_training training = {.data = data};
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
                    build_network(model, &training.options, &scratch, error) &&
                    glia_train(&training, error);
    glia_float_mode_set(training.callers_mode);
    glia_model_free(training.resumed.model);
    glia_arena_free(&scratch);
    if (ok)
        return model;
    glia_model_free(model);
    return NULL;
}
