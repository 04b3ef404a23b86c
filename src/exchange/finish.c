/* From a draft to its model: the columns, the labels, and the layers with their weights. */
#include "exchange/draft.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/categories.h"

static bool take_input_names(glia_draft *draft) {
    glia_dictionary *names = &draft->input_names;
    const size_t columns = draft->model->schema.inputs.columns;
    size_t count = 0;
    *names = glia_dictionary_in(draft->scratch);
    for (glia_span rest = glia_span_of(draft->options->inputs), name;
         glia_span_next(&rest, ',', &name); count++) {
        size_t index = 0;
        if (name.length > 0 && !glia_dictionary_add(names, name, &index, draft->error))
            return false;
    }
    return (count == columns && names->count == columns) ||
           GLIA_FAIL(draft->error, GLIA_ERROR_ARGUMENT,
                     "it takes %zu inputs, but --inputs has %zu different names in a list of %zu",
                     columns, names->count, count);
}

static bool name_inputs(const glia_draft *draft) {
    glia_model *model = draft->model;
    glia_side *side = &model->schema.inputs;
    const glia_side nameless = *side;
    bool ok = glia_side_reserve(side, &model->arena, nameless.columns, draft->error);
    for (size_t j = 0; ok && j < nameless.columns; j++)
        ok = glia_side_add(side, &model->arena,
                           glia_span_of(glia_dictionary_words(&draft->input_names)[j]), j, 1,
                           draft->error) != NULL;
    ok = ok && glia_side_plan(side, &model->arena, draft->error);
    side->scaling = nameless.scaling;
    return ok;
}

/* Numbers may lie outside a sigmoid's range, which its usual loss would refuse. */
static bool prefer_squared_loss(const glia_draft *draft) {
    glia_history *history = &draft->model->history;
    history->settings = glia_allocate(&history->arena, 1, sizeof *history->settings, draft->error);
    if (history->settings)
        history->settings[history->setting_count++] = (glia_setting){"loss", "squared"};
    return history->settings != NULL;
}

static bool finish_inputs(glia_draft *draft) {
    glia_side *side = &draft->model->schema.inputs;
    const double divisor = isnan(draft->options->divide_by) ? 1 : draft->options->divide_by;
    if ((draft->options->inputs && !take_input_names(draft)) ||
        (draft->input_names.count == side->columns && !name_inputs(draft)))
        return false;
    for (size_t j = 0; j < side->columns; j++) {
        side->scaling.centre[j] *= divisor;
        side->scaling.fill[j] *= divisor;
        side->scaling.scale[j] /= divisor;
        if (!isfinite(side->scaling.centre[j] + side->scaling.scale[j] + side->scaling.fill[j]))
            return GLIA_FAIL(draft->error, GLIA_ERROR_FORMAT,
                             "the scaling of input %zu is not finite", j + 1);
    }
    glia_side_settle(side);
    draft->model->schema.shape = draft->in.rank > 1 ? draft->in : (glia_shape){0};
    return true;
}

static bool choose_labels(glia_draft *draft, size_t classes) {
    bool ok = true;
    if (draft->options->classes)
        draft->labels = glia_dictionary_in(draft->scratch);
    for (glia_span rest = glia_span_of(draft->options->classes), label;
         ok && glia_span_next(&rest, ',', &label);)
        ok = glia_draft_add_label(draft, label);
    for (size_t k = draft->labels.count ? classes : 0; ok && k < classes; k++)
        ok = glia_draft_add_label(draft, glia_span_of(glia_format_number((double)k).text));
    return ok && (draft->labels.count == classes ||
                  GLIA_FAIL(draft->error,
                            draft->options->classes ? GLIA_ERROR_ARGUMENT : GLIA_ERROR_FORMAT,
                            "it has %zu classes, but %zu labels", classes, draft->labels.count));
}

static bool finish_classes(glia_draft *draft, size_t source, size_t units) {
    glia_model *model = draft->model;
    glia_side *side = &model->schema.targets;
    if (units > GLIA_MAX_CLASSES)
        return GLIA_FAIL(draft->error, GLIA_ERROR_LIMIT,
                         "it has over %d classes; give --task regression", GLIA_MAX_CLASSES);
    glia_field *field =
        choose_labels(draft, glia_max(2, units)) &&
                glia_side_reserve(side, &model->arena, 1, draft->error)
            ? glia_side_add(side, &model->arena, glia_span_of(NULL), source, 1, draft->error)
            : NULL;
    if (!field)
        return false;
    field->numbered = true;
    for (size_t k = 0, index; k < draft->labels.count; k++) {
        const glia_span label = glia_span_of(glia_dictionary_words(&draft->labels)[k]);
        double value = 0;
        field->numbered &=
            glia_parse_number(label, &value) && glia_span_is(label, glia_format_number(value).text);
        if (!glia_dictionary_add(&field->categories, label, &index, draft->error))
            return false;
    }
    return glia_side_plan(side, &model->arena, draft->error);
}

/* Lines that follow the last activation are the units of the targets. */
static bool finish_numbers(glia_draft *draft, size_t source, size_t count) {
    glia_side *side = &draft->model->schema.targets;
    const glia_line *lines = (const glia_line *)(void *)draft->lines.bytes;
    if (!glia_side_of_numbers(side, &draft->model->arena, source, count, draft->error))
        return false;
    for (size_t j = 0; j < draft->lines.size / sizeof *lines; j++) {
        side->scaling.centre[j] = side->scaling.fill[j] = lines[j].shift;
        side->scaling.scale[j] = lines[j].factor != 0 ? 1 / lines[j].factor : 0;
        if (!isfinite(lines[j].shift + lines[j].factor + side->scaling.scale[j]))
            return GLIA_FAIL(draft->error, GLIA_ERROR_FORMAT,
                             "the scaling of output %zu is not finite", j + 1);
    }
    glia_side_settle(side);
    return prefer_squared_loss(draft);
}

static bool build_network(const glia_draft *draft) {
    const glia_draft_layer *stages = (const glia_draft_layer *)(void *)draft->stages.bytes;
    glia_model *model = draft->model;
    glia_network *network = &model->network;
    char *list = glia_allocate(draft->scratch, draft->count, GLIA_LAYER_TEXT + 1, draft->error);
    for (size_t i = 0, used = 0; list && i < draft->count; i++, used += strlen(list + used))
        glia_format(list + used, GLIA_LAYER_TEXT + 1, "%s%s", i ? "," : "", stages[i].layer.text);
    if (!list || !glia_network_plan(network, &model->arena, draft->in, glia_span_of(list), false,
                                    draft->error))
        return false;
    network->parameters = glia_network_new_array(network, &model->arena, draft->error);
    for (size_t i = 0; network->parameters && i < draft->count; i++) {
        const glia_layer *layer = &network->layers[i];
        glia_tensor_write(layer->tensors[GLIA_FACTS], network->parameters,
                          stages[i].values[GLIA_FACTS]);
        if (!glia_model_set_weights(model, i, stages[i].values[GLIA_WEIGHTS],
                                    stages[i].values[GLIA_BIASES], draft->error)) {
            glia_error_locate(draft->error, "layer %zu", i + 1);
            return false;
        }
    }
    return network->parameters != NULL;
}

static bool can_end(const glia_draft *draft) {
    const glia_draft_layer *stages = (const glia_draft_layer *)(void *)draft->stages.bytes;
    bool learns = false;
    for (size_t i = 0; i < draft->count; i++)
        learns |= glia_layer_learns(&stages[i].layer) || stages[i].layer.kind->decides;
    return learns && glia_network_check_output(&glia_draft_last(draft)->layer, NULL);
}

bool glia_draft_finish(glia_draft *draft) {
    glia_schema *schema = &draft->model->schema;
    const size_t inputs = schema->inputs.columns;
    const size_t units = glia_shape_size(glia_draft_shape(draft));
    if ((glia_draft_is_open(draft) && !glia_draft_apply_lines(draft)) ||
        (!can_end(draft) && !glia_draft_reorder(draft, NULL)) || !finish_inputs(draft) ||
        !(schema->task == GLIA_TASK_CLASSIFICATION ? finish_classes : finish_numbers)(draft, inputs,
                                                                                      units) ||
        !build_network(draft))
        return false;
    schema->source_columns = inputs + schema->targets.columns;
    glia_model_link_output(draft->model);
    glia_model_fold(draft->model);
    return true;
}
