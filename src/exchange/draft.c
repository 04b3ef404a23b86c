#include "exchange/draft.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/dataset.h"
#include "layers/curve.h"

bool glia_draft_start(glia_draft *draft, glia_shape in) {
    glia_model *model = draft->model;
    draft->in = in;
    return glia_data_check_size("its input", 0, glia_shape_size(in), draft->error) &&
           glia_side_of_numbers(&model->schema.inputs, &model->arena, 0, glia_shape_size(in),
                                draft->error);
}

static glia_draft_layer *add_stage(glia_draft *draft, const char *text) {
    glia_draft_layer stage = {0};
    if (draft->count == GLIA_MAX_LAYERS) {
        glia_set_error(draft->error, GLIA_ERROR_LIMIT, "it has over %d layers", GLIA_MAX_LAYERS);
        return NULL;
    }
    if (!glia_layer_plan(&stage.layer, glia_span_of(text), glia_draft_shape(draft), true, false,
                         draft->error)) {
        glia_error_locate(draft->error, "as the layer \"%s\"", text);
        return NULL;
    }
    for (size_t role = 0; role < GLIA_TENSOR_ROLES; role++) {
        const glia_tensor tensor = stage.layer.tensors[role];
        stage.values[role] = glia_allocate(draft->scratch, glia_times(tensor.rows, tensor.columns),
                                           sizeof(float), draft->error);
        if (!stage.values[role])
            return NULL;
    }
    if (!glia_buffer_append(&draft->stages, &stage, sizeof stage, draft->error))
        return NULL;
    draft->count++;
    return glia_draft_last(draft);
}

glia_draft_layer *glia_draft_add(glia_draft *draft, const char *format, ...) {
    char text[GLIA_LAYER_TEXT];
    va_list arguments;
    va_start(arguments, format);
    glia_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    return glia_draft_apply_lines(draft) ? add_stage(draft, text) : NULL;
}

glia_line *glia_draft_lines(glia_draft *draft) {
    const size_t count = glia_shape_size(glia_draft_shape(draft));
    const bool is_fresh = draft->lines.size == 0;
    if (is_fresh &&
        !glia_buffer_reserve(&draft->lines, glia_times(count, sizeof(glia_line)), draft->error))
        return NULL;
    glia_line *lines = (glia_line *)(void *)draft->lines.bytes;
    draft->lines.size = count * sizeof *lines;
    for (size_t i = 0; is_fresh && i < count; i++)
        lines[i] = (glia_line){1, 0};
    return lines;
}

bool glia_draft_add_line(glia_draft *draft, double factor, double shift) {
    glia_line *lines = glia_draft_lines(draft);
    for (size_t i = 0; lines && i < draft->lines.size / sizeof *lines; i++)
        glia_line_follow(&lines[i], factor, shift);
    return lines != NULL;
}

bool glia_draft_is_open(const glia_draft *draft) {
    const glia_draft_layer *last = glia_draft_last(draft);
    return last && glia_layer_learns(&last->layer) &&
           last->layer.activation == GLIA_ACTIVATION_IDENTITY;
}

const glia_line *glia_draft_take_lines(glia_draft *draft) {
    if (draft->lines.size == 0 || draft->count == 0 ||
        (glia_draft_is_open(draft) && glia_draft_shape(draft).rank == 1))
        return NULL;
    draft->lines.size = 0;
    return (const glia_line *)(void *)draft->lines.bytes;
}

static bool join_encoder(const glia_draft *draft, const glia_line *lines, size_t count) {
    const glia_scaling scaling = draft->model->schema.inputs.scaling;
    for (size_t j = 0; j < count; j++) {
        const double scale = scaling.scale[j] * lines[j].factor;
        if (scale == 0 && lines[j].shift != 0)
            return GLIA_FAIL(draft->error, GLIA_ERROR_FORMAT, "it replaces input %zu by a constant",
                             j + 1);
        const double centre = scaling.centre[j] - (scale != 0 ? lines[j].shift / scale : 0);
        scaling.fill[j] = draft->has_fills ? scaling.fill[j] : centre;
        scaling.centre[j] = centre;
        scaling.scale[j] = scale;
    }
    return true;
}

static bool join_layer(const glia_draft *draft, const glia_line *lines, size_t count) {
    const glia_draft_layer *last = glia_draft_last(draft);
    const glia_tensor weights = last->layer.tensors[GLIA_WEIGHTS];
    for (size_t i = weights.columns; i < count; i++)
        if (lines[i].factor != lines[i - weights.columns].factor ||
            lines[i].shift != lines[i - weights.columns].shift)
            return GLIA_FAIL(draft->error, GLIA_ERROR_FORMAT,
                             "it scales or shifts the pixels of one channel differently, which "
                             "glia can do only to the inputs");
    for (size_t i = 0; i < glia_tensor_elements(weights); i++)
        last->values[GLIA_WEIGHTS][i] =
            (float)((double)last->values[GLIA_WEIGHTS][i] * lines[i % weights.columns].factor);
    for (size_t j = 0; j < weights.columns; j++)
        last->values[GLIA_BIASES][j] =
            (float)((double)last->values[GLIA_BIASES][j] * lines[j].factor + lines[j].shift);
    return true;
}

/* One that changes nothing, with the variance that makes 1 with its epsilon. */
static bool add_normalisation(glia_draft *draft) {
    const glia_draft_layer *stage = add_stage(draft, "batchnorm:identity");
    const size_t channels = stage ? stage->layer.tensors[GLIA_WEIGHTS].columns : 0;
    for (size_t c = 0; c < channels; c++) {
        stage->values[GLIA_WEIGHTS][c] = 1;
        stage->values[GLIA_FACTS][channels + c] = 1 - 1e-5F;
    }
    return stage != NULL;
}

bool glia_draft_apply_lines(glia_draft *draft) {
    const glia_line *lines = (const glia_line *)(void *)draft->lines.bytes;
    const size_t count = draft->lines.size / sizeof *lines;
    bool changes = false;
    draft->lines.size = 0;
    for (size_t i = 0; i < count; i++)
        changes |= (float)lines[i].factor != 1 || lines[i].shift != 0;
    if (!changes)
        return true;
    if (draft->count == 0)
        return join_encoder(draft, lines, count);
    return (glia_draft_is_open(draft) || add_normalisation(draft)) &&
           join_layer(draft, lines, count);
}

static bool set_activation(const glia_draft *draft, glia_layer *layer, const char *activation) {
    char text[GLIA_LAYER_TEXT];
    glia_format(text, sizeof text, "%.*s:%s", (int)layer->activation_at, layer->text, activation);
    return glia_layer_plan(layer, glia_span_of(text), layer->in, true, false, draft->error);
}

/* These curves never fall, so they may as well come before the largest of a window is taken. */
bool glia_draft_add_curve(glia_draft *draft, glia_curve curve) {
    char text[GLIA_LAYER_TEXT];
    glia_curve_spell(text, curve);
    if (!glia_draft_apply_lines(draft))
        return false;
    glia_draft_layer *owner = glia_draft_last(draft);
    if (draft->count > 1 && owner->layer.kind == &glia_max_pooling_layer)
        owner--;
    if (owner && owner->layer.activation_at > 0 &&
        owner->layer.activation == GLIA_ACTIVATION_IDENTITY && curve.kind >= GLIA_CURVE_SIGMOID &&
        curve.a <= 1)
        return set_activation(draft, &owner->layer, text);
    return add_stage(draft, text) != NULL;
}

bool glia_draft_reorder(glia_draft *draft, const uint32_t *order) {
    enum { MOST_OUTPUTS = 4096 };
    const size_t count = glia_shape_size(glia_draft_shape(draft));
    if (count > MOST_OUTPUTS)
        return GLIA_FAIL(draft->error, GLIA_ERROR_LIMIT,
                         "it ends in %zu numbers that no dense layer gives, past the limit of %d",
                         count, MOST_OUTPUTS);
    const glia_draft_layer *stage = glia_draft_add(draft, "%zu:identity", count);
    for (size_t j = 0; stage && j < count; j++)
        stage->values[GLIA_WEIGHTS][(order ? order[j] : j) * count + j] = 1;
    return stage != NULL;
}

bool glia_draft_activate(glia_draft *draft, const char *activation) {
    return glia_draft_apply_lines(draft) &&
           ((glia_draft_is_open(draft) && glia_draft_last(draft)->layer.kind->is_affine) ||
            glia_draft_reorder(draft, NULL)) &&
           set_activation(draft, &glia_draft_last(draft)->layer, activation);
}

bool glia_draft_add_label(glia_draft *draft, glia_span label) {
    const size_t count = draft->labels.count;
    size_t index = 0;
    if (label.length == 0 || glia_utf8_length(label) < label.length)
        return GLIA_FAIL(draft->error, GLIA_ERROR_FORMAT,
                         "the label of class %zu is empty or not UTF-8", count + 1);
    return glia_dictionary_add(&draft->labels, label, &index, draft->error) &&
           (index == count || GLIA_FAIL(draft->error, GLIA_ERROR_FORMAT,
                                        "two classes have the label \"%.*s\"", GLIA_QUOTE(label)));
}
