/* A network of the user's own design, and running the epoch loop on a model that exists. */
#include "recipes/fit.h"

#include "base/error.h"
#include "recipes/images.h"
#include "train/checkpoint.h"
#include "train/defaults.h"
#include "train/inherit.h"
#include "train/options.h"

static bool build(glia_model *model, size_t inputs, const char *layers, const glia_options *options,
                  glia_error *error) {
    glia_schema *schema = &model->schema;
    model->kind = "network";
    schema->task = GLIA_TASK_REGRESSION;
    schema->source_columns = schema->inputs.columns = schema->inputs.features = inputs;
    if (!glia_choose_shape(schema, options, error) ||
        !glia_build_network(model, glia_schema_feature_shape(schema), glia_span_of(layers), options,
                            error) ||
        !glia_side_of_numbers(&schema->inputs, &model->arena, 0, inputs, error))
        return false;
    if (glia_model_is_map(model))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a map is made by glia_fit_som");
    const glia_layer *output = glia_network_output(&model->network);
    if (!glia_side_of_numbers(&schema->targets, &model->arena, inputs, glia_shape_size(output->out),
                              error))
        return false;
    glia_model_link_output(model);
    return !glia_is_textbook(options) || glia_options_record(options, &model->history, error);
}

glia_model *glia_model_new(glia_context *context, size_t inputs, const char *layers,
                           const glia_options *options, glia_error *error) {
    glia_options chosen;
    if (!GLIA_GIVEN(layers, error) ||
        !glia_data_check_size("the network's input", 0, inputs, error) ||
        !glia_options_accept(&chosen, options, GLIA_OPTIONS_START | GLIA_OPTIONS_SHAPE,
                             "glia_model_new", error))
        return NULL;
    if (glia_is_textbook(&chosen) && !strchr(layers, ','))
        glia_default_init(&chosen, GLIA_INIT_ZERO);
    if (!glia_resolve_start(&chosen, error))
        return NULL;
    glia_model *model = glia_model_empty(context, error);
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = model && build(model, inputs, layers, &chosen, error);
    glia_float_mode_set(callers);
    if (ok)
        return model;
    glia_model_free(model);
    return NULL;
}

static bool resolve(glia_training *training, const glia_model *model, const glia_options *given,
                    glia_arena *scratch, glia_error *error) {
    const bool is_map = glia_model_is_map(model);
    const unsigned groups = is_map
                                ? (GLIA_OPTIONS_LOOP & ~GLIA_OPTIONS_VALIDATION) |
                                      GLIA_OPTIONS_MAP | GLIA_OPTIONS_SOLVER
                                : GLIA_OPTIONS_DESCENT | GLIA_OPTIONS_PENALTY | GLIA_OPTIONS_LOOP;
    glia_options *options = &training->options;
    if (!glia_options_accept(options, given, groups, "glia_model_train", error) ||
        !glia_checkpoint_open(&training->resumed, scratch, options, error))
        return false;
    if (!is_map)
        return glia_options_inherit(options, &model->history, error) &&
               glia_resolve_descent(options, &model->schema, error) &&
               glia_choose_rows(training, scratch, true, error);
    options->validation = 0;
    return glia_options_inherit_map(options, &model->history, error) &&
           glia_choose_rows(training, scratch, false, error) &&
           glia_resolve_map(options, &model->network.layers->setting.grid, training->examples.count,
                            error);
}

bool glia_model_train(glia_model *model, const glia_data *data, const glia_options *options,
                      glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(data, error) ||
        !glia_model_check_trainable(model, error))
        return false;
    /* A draft takes the training, so that a failure leaves the model alone. */
    glia_model draft = *model;
    glia_arena scratch = {.context = model->arena.context};
    glia_training training = {.model = &draft, .data = data};
    const size_t size = model->network.size * sizeof(float);
    draft.history = glia_history_empty(scratch.context);
    draft.network.parameters = glia_network_new_array(&model->network, &scratch, error);
    if (!draft.network.parameters)
        return false;
    memcpy(draft.network.parameters, model->network.parameters, size);
    training.callers_mode = glia_float_mode_enter();
    const bool ok = resolve(&training, model, options, &scratch, error) &&
                    glia_bind_rows(&training, &scratch, GLIA_NOTE_UNKNOWN, error) &&
                    glia_train(&training, error);
    glia_float_mode_set(training.callers_mode);
    glia_arena_free(ok ? &model->history.arena : &draft.history.arena);
    if (ok) {
        memcpy(model->network.parameters, draft.network.parameters, size);
        model->history = draft.history;
    }
    glia_model_free(training.resumed.model);
    glia_arena_free(&scratch);
    return ok;
}
