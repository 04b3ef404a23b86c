#include "recipes/images.h"

#include "base/bounds.h"
#include "base/number.h"

static bool parse_shape(const char *text, glia_shape *shape) {
    glia_span rest = glia_span_of(text);
    const char *separator = text + strcspn(text, "xX,");
    *shape = (glia_shape){0};
    for (glia_span item; glia_span_next(&rest, *separator, &item);) {
        uint64_t size = 0;
        if (shape->rank == GLIA_MAX_RANK || !glia_parse_count(item, &size) ||
            size - 1 >= GLIA_MAX_COLUMNS)
            return false;
        shape->sizes[shape->rank++] = (size_t)size;
    }
    return shape->rank > 0;
}

/* Without layers to tell, an image is at least 8 wide and not 8 times as high. */
static bool is_signal(const glia_schema *schema, const glia_options *options) {
    const size_t *sizes = schema->shape.sizes;
    if (schema->shape.rank != 2 || options->channels == GLIA_CHANNELS_FIRST)
        return false;
    if (options->layers) {
        const char *first = strstr(options->layers, "conv");
        return first && first == strstr(options->layers, "conv1d");
    }
    return sizes[0] >= (sizes[1] < 8 ? 2 : 8) * sizes[1];
}

/* A length alone is a signal of one channel. */
static bool take_shape(glia_schema *schema, const glia_options *options, glia_error *error) {
    glia_shape shape;
    if (!options->shape)
        return true;
    if (!parse_shape(options->shape, &shape))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--shape must be one to three sizes, as in 28x28x1, not \"%.60s\"",
                         options->shape);
    if (schema->inputs.categories > 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "--shape needs numbers, but some inputs are text; list them in --ignore");
    if (glia_shape_size(shape) != schema->inputs.columns)
        return GLIA_FAIL(
            error, GLIA_ERROR_DATA, "--shape %s has %zu numbers, but a row has %zu inputs",
            glia_spell_shape(shape).text, glia_shape_size(shape), schema->inputs.columns);
    schema->shape = shape.rank > 1 ? shape : (glia_shape){3, {1, shape.sizes[0], 1}};
    return true;
}

bool glia_choose_shape(glia_schema *schema, const glia_options *options, glia_error *error) {
    if (!take_shape(schema, options, error))
        return false;
    if (is_signal(schema, options))
        schema->shape = (glia_shape){3, {1, schema->shape.sizes[0], schema->shape.sizes[1]}};
    return true;
}

glia_channel_layout glia_channel_layout_of(const glia_schema *schema, const glia_options *options) {
    const glia_shape shape = schema->shape;
    if (shape.rank > 1 && options->channels == GLIA_CHANNELS_FIRST)
        return (glia_channel_layout){shape.sizes[0], glia_shape_size(shape) / shape.sizes[0]};
    return (glia_channel_layout){shape.rank == 3 ? shape.sizes[shape.rank - 1] : 1, 1};
}

void glia_spell_image_layers(char text[GLIA_LAYER_TEXT], const glia_options *options) {
    const size_t shift = options->shift == GLIA_AUTO ? 0 : options->shift;
    const glia_span flips =
        glia_choice_at(GLIA_FLIP_NAMES, options->flip ? (size_t)options->flip - 1 : 0);
    const char *first = options->channels == GLIA_CHANNELS_FIRST ? "channels-first," : "";
    if (shift > 0 || options->flip > GLIA_FLIP_NONE)
        glia_format(text, GLIA_LAYER_TEXT, "%saugment:%zu:%.*s,", first, shift, GLIA_QUOTE(flips));
    else
        glia_format(text, GLIA_LAYER_TEXT, "%s", first);
}
