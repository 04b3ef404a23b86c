#include "exchange/onnx/walk.h"

#include "base/number.h"

bool glia_walk_refuse(glia_walk *walk, const char *format, ...) {
    glia_error *error = walk->draft->error;
    va_list arguments;
    if (error && !walk->failed) {
        va_start(arguments, format);
        error->code = GLIA_ERROR_FORMAT;
        glia_format_message(error->message, format, arguments);
        va_end(arguments);
    }
    walk->failed = true;
    return false;
}

bool glia_walk_is(const glia_walk *walk, const char *types) {
    bool found = false;
    for (glia_span rest = glia_span_of(types), type; glia_span_next(&rest, '|', &type);)
        found |= glia_span_is(type, walk->node->op_type);
    return found;
}

glia_value *glia_walk_find(const glia_walk *walk, const char *name) {
    const size_t index =
        name && name[0] ? glia_dictionary_find(&walk->names, glia_span_of(name)) : SIZE_MAX;
    return index == SIZE_MAX ? NULL : &walk->values[index];
}

glia_value *glia_walk_input(const glia_walk *walk, size_t index) {
    return index < walk->node->n_input ? glia_walk_find(walk, walk->node->input[index]) : NULL;
}

const glia_value *glia_walk_constant(glia_walk *walk, size_t index) {
    const glia_value *value = glia_walk_input(walk, index);
    if (value && value->kind == GLIA_VALUE_CONSTANT && value->numbers)
        return value;
    glia_walk_refuse(walk, "its input %zu must be a constant of numbers", index + 1);
    return NULL;
}

const onnx_attribute *glia_walk_attribute(const glia_walk *walk, const char *name) {
    for (size_t i = 0; i < walk->node->n_attribute; i++)
        if (glia_span_is(glia_span_of(walk->node->attribute[i]->name), name))
            return walk->node->attribute[i];
    return NULL;
}

int64_t glia_walk_integer(const glia_walk *walk, const char *name, int64_t usual) {
    const onnx_attribute *own = glia_walk_attribute(walk, name);
    return own ? own->i : usual;
}

double glia_walk_real(const glia_walk *walk, const char *name, double usual) {
    const onnx_attribute *own = glia_walk_attribute(walk, name);
    return own ? (double)own->f : usual;
}

glia_span glia_walk_text(const glia_walk *walk, const char *name) {
    const onnx_attribute *own = glia_walk_attribute(walk, name);
    return own && own->s.len ? (glia_span){(const char *)own->s.data, own->s.len}
                             : glia_span_of("");
}

/* Its numbers are held within a range where sums cannot overflow. */
glia_list glia_walk_list(glia_walk *walk, const char *name, size_t input) {
    const onnx_attribute *own = glia_walk_attribute(walk, name);
    const glia_value *value =
        !own && glia_walk_input(walk, input) ? glia_walk_constant(walk, input) : NULL;
    glia_list list = {own ? own->n_ints : value ? value->count : 0, {0}};
    if (list.count > GLIA_ONNX_MOST_AXES) {
        glia_walk_refuse(walk, "its %s has over %d numbers", name, GLIA_ONNX_MOST_AXES);
        list.count = 0;
    }
    for (size_t i = 0; i < list.count; i++)
        list.at[i] = (int64_t)fmin(
            INT32_MAX, fmax(-INT32_MAX, own ? (double)own->ints[i] : value->numbers[i]));
    return list;
}

size_t glia_walk_axis(glia_walk *walk, int64_t axis, size_t rank) {
    if (axis >= -(int64_t)rank && axis < (int64_t)rank)
        return (size_t)(axis < 0 ? axis + (int64_t)rank : axis);
    glia_walk_refuse(walk, "it names an axis that its input lacks");
    return 0;
}

bool glia_walk_is_padded(const glia_walk *walk) {
    bool found = false;
    for (size_t i = 0; i < GLIA_ONNX_MOST_AXES; i++)
        found |= walk->pads[0][i] || walk->pads[1][i];
    return found;
}

bool glia_walk_takes_rows(glia_walk *walk, size_t index) {
    const glia_value *value = glia_walk_input(walk, index);

    if (!value || value->kind != GLIA_VALUE_ROWS || value->step != walk->step)
        return glia_walk_refuse(
            walk,
            "it does not go on from the node before, and glia runs only a plain stack of layers");
    return !glia_walk_is_padded(walk) || glia_walk_is(walk, "Conv|Transpose") ||
           glia_walk_refuse(walk, "glia can run a Pad only before a Conv");
}

bool glia_walk_lay_out(glia_walk *walk, glia_list sizes, size_t channels) {
    const size_t width = glia_shape_size(glia_draft_shape(walk->draft));
    const size_t pixels = width / channels;
    walk->sizes = sizes;
    walk->order.size = 0;
    if (!glia_buffer_reserve(&walk->order, width * sizeof(uint32_t), walk->draft->error))
        return false;
    walk->order.size = width * sizeof(uint32_t);
    for (size_t i = 0; i < width; i++)
        glia_walk_order(walk)[i] = (uint32_t)(i % pixels * channels + i / pixels);
    return true;
}

bool glia_walk_advance(glia_walk *walk, glia_value *out) {
    if (walk->ends_in_logarithm)
        return glia_walk_refuse(walk, "glia can run a LogSoftmax only at the end");
    *out = (glia_value){
        .kind = GLIA_VALUE_ROWS, .sizes = walk->sizes, .uses = out->uses, .step = ++walk->step};
    walk->ranks_from = walk->step;
    return true;
}

bool glia_walk_spreads(glia_walk *walk, const glia_value *constant) {
    const glia_list own = constant->sizes;
    bool fits =
        own.count <= walk->sizes.count && glia_walk_width(walk) % glia_max(1, constant->count) == 0;
    for (size_t i = 1; fits && i <= own.count; i++)
        fits = own.at[own.count - i] == 1 ||
               (own.at[own.count - i] == walk->sizes.at[walk->sizes.count - i] &&
                (i < walk->sizes.count || walk->batch == 1));
    return fits || constant->count == 1 ||
           glia_walk_refuse(walk, "its constant does not fit each row alike");
}

double glia_walk_spread(const glia_walk *walk, const glia_value *constant, size_t place) {
    const glia_list *own = &constant->sizes;
    size_t index = 0;
    for (size_t i = 1, stride = 1; constant->count > 1 && i <= own->count; i++) {
        const size_t size = (size_t)walk->sizes.at[walk->sizes.count - i];
        index += own->at[own->count - i] > 1 ? place % size * stride : 0;
        stride *= (size_t)own->at[own->count - i];
        place /= size;
    }
    return constant->numbers[index];
}
