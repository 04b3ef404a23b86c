/* The sections of the model file, each writer beside its reader. A checksum does not vouch for a
 * file, so every count is held against the bytes that remain before anything is allocated. */
#include "model/file.h"

#include "base/bounds.h"
#include "layers/map.h"

enum {
    LEAST_TEXT = 8,
    LEAST_FIELD = 5 * 8,
    SCALING_SIZE = 3 * 8,
    EPOCH_SIZE = 2 * 8,
    DATE_FIELD = 2
};

static const char *get_copy(glia_reader *reader, glia_arena *arena, glia_error *error) {
    const glia_span text = glia_get_text(reader);
    return glia_copy_text(arena, text.start, text.length, error);
}

static void put_field(glia_writer *writer, const glia_field *field) {
    glia_put_text(writer, field->name);
    glia_put_size(writer, field->source);
    glia_put_size(writer, field->columns);
    glia_put_size(writer, field->is_date ? DATE_FIELD : field->numbered);
    glia_put_size(writer, field->categories.count);
    for (size_t k = 0; k < field->categories.count; k++)
        glia_put_text(writer, glia_dictionary_words(&field->categories)[k]);
}

static bool get_field(glia_reader *reader, glia_side *side, glia_arena *arena, glia_error *error) {
    const glia_span name = glia_get_text(reader);
    const size_t source = glia_get_size(reader, GLIA_MAX_COLUMNS);
    const size_t columns = glia_get_size(reader, GLIA_MAX_COLUMNS);
    glia_field *field = glia_side_add(side, arena, name, source, columns, error);
    if (!field)
        return false;
    const size_t kind = glia_get_size(reader, DATE_FIELD);
    field->numbered = kind == 1;
    field->is_date = kind == DATE_FIELD;
    const size_t count = glia_get_count(reader, LEAST_TEXT);
    for (size_t k = 0, index; k < count; k++)
        if (!glia_dictionary_add(&field->categories, glia_get_text(reader), &index, error) ||
            !glia_expect(reader, index == k))
            return false;
    side->columns = glia_plus(side->columns, columns);
    return glia_expect(reader, columns == 1 || (columns > 1 && !field->name && count == 0));
}

static void put_side(glia_writer *writer, const glia_side *side) {
    glia_put_size(writer, side->field_count);
    for (size_t i = 0; i < side->field_count; i++)
        put_field(writer, &side->fields[i]);
    for (size_t j = 0; j < side->columns; j++) {
        glia_put_double(writer, side->scaling.centre[j]);
        glia_put_double(writer, side->scaling.scale[j]);
        glia_put_double(writer, side->scaling.fill[j]);
    }
}

static double get_finite(glia_reader *reader) {
    const double value = glia_get_double(reader);
    glia_expect(reader, isfinite(value));
    return value;
}

static bool get_side(glia_reader *reader, glia_side *side, glia_arena *arena, glia_error *error) {
    const size_t count = glia_get_count(reader, LEAST_FIELD);
    if (!glia_expect(reader, count > 0) || !glia_side_reserve(side, arena, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!get_field(reader, side, arena, error))
            return false;
    if (!glia_expect(reader, side->columns <= reader->left / SCALING_SIZE) ||
        !glia_side_plan(side, arena, error))
        return false;
    for (size_t j = 0; j < side->columns; j++) {
        side->scaling.centre[j] = get_finite(reader);
        side->scaling.scale[j] = get_finite(reader);
        side->scaling.fill[j] = get_finite(reader);
    }
    if (!reader->failed)
        glia_side_settle(side);
    return !reader->failed;
}

static void put_schema(glia_writer *writer, const glia_model *model) {
    const glia_schema *schema = &model->schema;
    glia_put_size(writer, schema->source_columns);
    glia_put_size(writer, schema->shape.rank);
    for (size_t i = 0; i < schema->shape.rank; i++)
        glia_put_size(writer, schema->shape.sizes[i]);
    glia_put_text(writer, schema->missing);
    put_side(writer, &schema->inputs);
    glia_put_size(writer, schema->task);
    glia_put_size(writer, schema->mirrors);
    glia_put_size(writer, schema->first_index);
    glia_put_size(writer, schema->notation.decimal);
    glia_put_size(writer, schema->notation.dates);
    glia_put_double(writer, schema->targets.threshold);
    if (!schema->mirrors)
        put_side(writer, &schema->targets);
}

static bool are_targets_sound(const glia_schema *schema) {
    const glia_side *targets = &schema->targets;
    for (size_t i = 0; schema->task == GLIA_TASK_CLASSIFICATION && i < targets->field_count; i++) {
        const size_t count = targets->fields[i].categories.count;
        if (count < 2 || count > (targets->field_count > 1 ? 2 : GLIA_MAX_CLASSES))
            return false;
    }
    return schema->task == GLIA_TASK_RECONSTRUCTION ||
           (!schema->mirrors && schema->task != GLIA_TASK_AUTO &&
            (schema->task == GLIA_TASK_CLASSIFICATION) == (targets->categories > 0));
}

static bool get_targets(glia_reader *reader, uint64_t version, glia_model *model,
                        glia_error *error) {
    glia_schema *schema = &model->schema;
    double threshold = 0;
    if (version >= 2) {
        schema->task = (glia_task)glia_get_size(reader, GLIA_TASK_ONE_CLASS);
        schema->mirrors = glia_get_size(reader, 1);
        schema->first_index = (glia_first_index)glia_get_size(reader, GLIA_FIRST_INDEX_ONE);
        schema->notation.decimal = (glia_decimal)glia_get_size(reader, GLIA_DECIMAL_COMMA);
        schema->notation.dates = (glia_dates)glia_get_size(reader, GLIA_DATES_MONTH_FIRST);
        threshold = get_finite(reader);
    }
    if (schema->mirrors)
        schema->targets = schema->inputs;
    else if (!get_side(reader, &schema->targets, &model->arena, error))
        return false;
    if (version < 2)
        schema->task = schema->targets.categories ? GLIA_TASK_CLASSIFICATION : GLIA_TASK_REGRESSION;
    schema->targets.threshold = threshold;
    return glia_expect(reader, are_targets_sound(schema) && threshold >= 0 && threshold < 1 &&
                                   (threshold == 0 || (schema->targets.categories == 2 &&
                                                       schema->targets.columns == 1)));
}

static bool get_schema(glia_reader *reader, uint64_t version, glia_model *model,
                       glia_error *error) {
    glia_schema *schema = &model->schema;
    schema->source_columns = glia_get_size(reader, GLIA_MAX_COLUMNS);
    schema->shape.rank = glia_get_size(reader, GLIA_MAX_RANK);
    for (size_t i = 0; i < schema->shape.rank; i++)
        schema->shape.sizes[i] = glia_get_size(reader, GLIA_MAX_COLUMNS);
    const char *missing = get_copy(reader, &model->arena, error);
    schema->missing = missing && missing[0] ? missing : NULL;
    if (!missing || !get_side(reader, &schema->inputs, &model->arena, error) ||
        !get_targets(reader, version, model, error))
        return false;
    return glia_expect(reader, glia_shape_size(glia_schema_feature_shape(schema)) ==
                                   schema->inputs.features);
}

static void put_network(glia_writer *writer, const glia_model *model) {
    const glia_network *network = &model->network;
    size_t length = network->layer_count - 1;
    for (size_t i = 0; i < network->layer_count; i++)
        length += strlen(network->layers[i].text);
    glia_put_text(writer, model->kind);
    glia_put_size(writer, length);
    for (size_t i = 0; i < network->layer_count; i++) {
        glia_put_bytes(writer, ",", i > 0);
        glia_put_bytes(writer, network->layers[i].text, strlen(network->layers[i].text));
    }
    glia_put_parameters(writer, network, network->parameters);
}

static bool does_task(const glia_layer *output, const glia_schema *schema) {
    if (output->kind->decides)
        return schema->task == GLIA_TASK_CLASSIFICATION && schema->targets.columns == 1;
    return output->kind == &glia_map_layer ? schema->task != GLIA_TASK_RECONSTRUCTION
                                           : schema->task != GLIA_TASK_CLUSTERING;
}

static bool get_network(glia_reader *reader, uint64_t version, glia_model *model,
                        glia_error *error) {
    (void)version;
    glia_network *network = &model->network;
    glia_schema *schema = &model->schema;
    model->kind = get_copy(reader, &model->arena, error);
    if (!model->kind ||
        !glia_network_plan(network, &model->arena, glia_schema_feature_shape(schema),
                           glia_get_text(reader), false, error)) {
        if (error && error->code == GLIA_ERROR_ARGUMENT)
            error->code = GLIA_ERROR_FORMAT;
        return false;
    }
    const glia_layer *output = glia_network_output(network);
    glia_model_link_output(model);
    const bool is_map = glia_model_is_map(model);
    if (!glia_expect(reader, (is_map ? glia_map_answers(output) : glia_shape_size(output->out)) ==
                                     schema->targets.features &&
                                 does_task(output, schema) &&
                                 network->parameter_count == reader->left / sizeof(float)))
        return false;
    network->parameters = glia_network_new_array(network, &model->arena, error);
    if (network->parameters)
        glia_get_parameters(reader, network, network->parameters);
    return network->parameters != NULL;
}

static void put_epochs(glia_writer *writer, const glia_epoch *epochs, size_t count) {
    glia_put_size(writer, count);
    for (size_t i = 0; i < count; i++) {
        glia_put_double(writer, epochs[i].loss);
        glia_put_double(writer, epochs[i].validation_loss);
    }
}

static glia_epoch *get_epochs(glia_reader *reader, size_t *count, glia_arena *arena,
                              glia_error *error) {
    *count = glia_get_count(reader, EPOCH_SIZE);
    glia_epoch *epochs = glia_allocate(arena, *count, sizeof *epochs, error);
    for (size_t i = 0; epochs && i < *count; i++) {
        epochs[i].loss = glia_get_double(reader);
        epochs[i].validation_loss = glia_get_double(reader);
    }
    return epochs;
}

static void put_history(glia_writer *writer, const glia_model *model) {
    const glia_history *history = &model->history;
    glia_put_size(writer, history->stop);
    glia_put_size(writer, history->training_rows);
    glia_put_size(writer, history->validation_rows);
    put_epochs(writer, history->epochs, history->epoch_count);
    glia_put_size(writer, history->best_epoch);
    glia_put_size(writer, history->mistakes == GLIA_AUTO ? 0 : history->mistakes + 1);
    glia_put_double(writer, history->quantization_error);
    glia_put_double(writer, history->topographic_error);
    put_epochs(writer, history->trial, history->trial_count);
    glia_put_size(writer, history->setting_count);
    for (size_t i = 0; i < history->setting_count; i++) {
        glia_put_text(writer, history->settings[i].name);
        glia_put_text(writer, history->settings[i].value);
    }
    glia_put_support(writer, &history->support);
}

static bool get_history(glia_reader *reader, uint64_t version, glia_model *model,
                        glia_error *error) {
    glia_history *history = &model->history;
    glia_arena *arena = &history->arena;
    history->stop = (glia_stop)glia_get_size(reader, GLIA_STOP_UNCONVERGED);
    history->training_rows = glia_get_size(reader, GLIA_MAX_ROWS);
    history->validation_rows = glia_get_size(reader, GLIA_MAX_ROWS);
    history->epochs = get_epochs(reader, &history->epoch_count, arena, error);
    if (!history->epochs)
        return false;
    history->best_epoch = glia_get_size(reader, history->epoch_count);
    const size_t counted = version >= 2 ? glia_get_size(reader, history->training_rows + 1) : 0;
    history->mistakes = counted ? counted - 1 : GLIA_AUTO;
    if (version >= 2) {
        history->quantization_error = glia_get_double(reader);
        history->topographic_error = glia_get_double(reader);
        history->trial = get_epochs(reader, &history->trial_count, arena, error);
        if (!history->trial)
            return false;
    }
    history->setting_count = glia_get_count(reader, 2 * (size_t)LEAST_TEXT);
    history->settings = glia_allocate(arena, history->setting_count, sizeof(glia_setting), error);
    for (size_t i = 0; history->settings && i < history->setting_count; i++) {
        history->settings[i].name = get_copy(reader, arena, error);
        history->settings[i].value = get_copy(reader, arena, error);
        if (!history->settings[i].name || !history->settings[i].value)
            return false;
    }
    return history->settings &&
           (version < 2 || glia_get_support(reader, &history->support, arena, error));
}

static const struct section {
    const char *tag;
    void (*put)(glia_writer *writer, const glia_model *model);
    bool (*get)(glia_reader *reader, uint64_t version, glia_model *model, glia_error *error);
} sections[] = {{"SCHM", put_schema, get_schema},
                {"NETW", put_network, get_network},
                {"HIST", put_history, get_history}};

void glia_put_sections(glia_writer *writer, const glia_model *model) {
    for (size_t i = 0; i < GLIA_COUNT(sections); i++) {
        const size_t start = glia_begin_section(writer, sections[i].tag);
        sections[i].put(writer, model);
        glia_end_section(writer, start);
    }
}

bool glia_get_sections(glia_reader *reader, uint64_t version, glia_model *model,
                       glia_error *error) {
    for (size_t i = 0; i < GLIA_COUNT(sections); i++) {
        glia_reader section = glia_get_section(reader, sections[i].tag);
        const bool ok = sections[i].get(&section, version, model, error);
        if (!glia_expect(reader, !section.failed && (!ok || section.left == 0)) || !ok)
            return false;
    }
    return true;
}
