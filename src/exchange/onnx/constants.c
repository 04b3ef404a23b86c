/* The nodes on constants, with which exporters work out sizes and paddings. */
#include "exchange/onnx/walk.h"

enum { MOST_LISTED = 2 * GLIA_ONNX_MOST_AXES };

static bool set_numbers(glia_walk *walk, glia_value *out, const int64_t *numbers, size_t count,
                        bool is_scalar) {
    const bool ok =
        glia_walk_new_constant(walk, out, is_scalar ? (glia_list){0} : LIST((int64_t)count));
    for (size_t i = 0; ok && i < count; i++)
        out->numbers[i] = (double)numbers[i];
    out->is_integer = true;
    return ok;
}

bool glia_take_constant(glia_walk *walk, glia_value *out) {
    const onnx_attribute *own = walk->node->n_attribute == 1 ? walk->node->attribute[0] : NULL;
    if (own && own->t)
        return glia_walk_decode(walk, own->t, out);
    if (own && own->type == ONNX_ATTRIBUTE(INTS))
        return set_numbers(walk, out, own->ints, own->n_ints, false);
    if (!own || (own->type != ONNX_ATTRIBUTE(INT) && own->type != ONNX_ATTRIBUTE(FLOAT)))
        return glia_walk_refuse(walk, "glia does not read a constant of this kind");
    const bool ok = set_numbers(walk, out, &own->i, 1, true);
    if (ok && own->type == ONNX_ATTRIBUTE(FLOAT))
        out->numbers[0] = (double)own->f;
    out->is_integer = own->type == ONNX_ATTRIBUTE(INT);
    return ok;
}

bool glia_take_filled(glia_walk *walk, glia_value *out) {
    const onnx_attribute *own = glia_walk_attribute(walk, "value");
    const glia_list sizes = glia_walk_list(walk, "shape", 0);
    glia_value fill = {0};
    if (glia_list_product(sizes) > GLIA_ONNX_MOST_AXES)
        return glia_walk_refuse(walk, "glia can run it only for a list of sizes");
    const bool ok = (!own || !own->t || glia_walk_decode(walk, own->t, &fill)) &&
                    glia_walk_new_constant(walk, out, sizes);
    for (size_t i = 0; ok && fill.numbers && fill.count > 0 && i < out->count; i++)
        out->numbers[i] = fill.numbers[0];
    out->is_integer = fill.is_integer;
    return ok;
}

size_t glia_clamp_place(int64_t place, size_t count) {
    return (size_t)fmin((double)count, fmax(0, (double)place + (place < 0 ? (double)count : 0)));
}

bool glia_take_shape(glia_walk *walk, glia_value *out) {
    const glia_value *of = glia_walk_input(walk, 0);
    if (!of || of->kind > GLIA_VALUE_ROWS || glia_walk_is_padded(walk))
        return glia_walk_refuse(walk, "glia does not know the sizes of its input");
    const size_t end = glia_clamp_place(glia_walk_integer(walk, "end", INT32_MAX), of->sizes.count);
    const size_t start =
        glia_min(end, glia_clamp_place(glia_walk_integer(walk, "start", 0), of->sizes.count));
    return set_numbers(walk, out, of->sizes.at + start, end - start, false);
}

/* The entries of the first axis that a node takes: `count` of them from `first`, a `step` apart. */
typedef struct part {
    size_t first, count;
    int64_t step;
} part;

static part part_of(glia_walk *walk, size_t length) {
    const bool gathers = glia_walk_is(walk, "Gather");
    const glia_list starts = glia_walk_list(walk, "starts", 1);
    const glia_list ends = gathers ? starts : glia_walk_list(walk, "ends", 2);
    const glia_list steps = glia_walk_list(walk, "steps", 4);
    if (starts.count != 1 || ends.count != 1 || glia_walk_list(walk, "axes", 3).at[0] != 0 ||
        glia_walk_integer(walk, "axis", 0) != 0 ||
        (steps.count > 0 && steps.at[0] != 1 && steps.at[0] != -1))
        glia_walk_refuse(walk, "glia can take only one stretch of the first axis");
    if (gathers)
        return (part){glia_walk_axis(walk, starts.at[0], length), 1, 1};
    const size_t first = glia_clamp_place(starts.at[0], length);
    const size_t end = glia_clamp_place(ends.at[0], length);
    if (steps.at[0] != -1)
        return (part){first, glia_max(first, end) - first, 1};
    const size_t above = glia_min(first + 1, length);
    const size_t lowest = ends.at[0] < -(int64_t)length ? 0 : end + 1;
    return (part){above - 1, glia_max(above, lowest) - lowest, -1};
}

/* A Gather or a Slice. */
bool glia_take_part(glia_walk *walk, glia_value *out) {
    const glia_value *whole = glia_walk_input(walk, 0);
    const glia_value *second = glia_walk_input(walk, 1);
    if (second && second->kind == GLIA_VALUE_CLASS)
        return glia_take_labels(walk, out);
    if (!whole || !whole->numbers || whole->sizes.count == 0 || whole->count - 1 >= MOST_LISTED)
        return glia_walk_refuse(walk, "glia can take a part only of a list of sizes");
    const size_t width = whole->count / (size_t)whole->sizes.at[0];
    const part own = part_of(walk, (size_t)whole->sizes.at[0]);
    glia_list sizes = whole->sizes;
    sizes.at[0] = (int64_t)own.count;
    if (second && second->sizes.count == 0 && glia_walk_is(walk, "Gather"))
        memmove(sizes.at, sizes.at + 1, --sizes.count * sizeof *sizes.at);
    const bool ok = !walk->failed && glia_walk_new_constant(walk, out, sizes);
    for (size_t i = 0; ok && i < out->count; i++)
        out->numbers[i] =
            whole->numbers[(own.step > 0 ? own.first + i / width : own.first - i / width) * width +
                           i % width];
    out->is_integer = whole->is_integer;
    return ok;
}

bool glia_take_concat(glia_walk *walk, glia_value *out) {
    double numbers[MOST_LISTED];
    size_t count = 0;
    for (size_t i = 0; i < walk->node->n_input; i++) {
        const glia_value *piece = glia_walk_input(walk, i);
        if (piece && piece->kind == GLIA_VALUE_COMPLEMENT)
            return glia_take_both_classes(walk, out);
        if (!piece || !piece->numbers || piece->sizes.count != 1 ||
            piece->count > GLIA_COUNT(numbers) - count)
            return glia_walk_refuse(
                walk, "glia can join only lists of sizes, as it runs a plain stack of layers");
        memcpy(numbers + count, piece->numbers, piece->count * sizeof *numbers);
        count += piece->count;
    }
    if (!glia_walk_new_constant(walk, out, LIST((int64_t)count)))
        return false;
    memcpy(out->numbers, numbers, count * sizeof *numbers);
    out->is_integer = count > 0 && glia_walk_input(walk, 0)->is_integer;
    return true;
}

double glia_calculate(const char *type, double a, double b) {
    switch (type[0]) {
    case 'A':
        return a + b;
    case 'S':
        return a - b;
    case 'M':
        return a * b;
    case 'D':
        return a / b;
    default:
        return pow(a, b);
    }
}

bool glia_walk_calculate(glia_walk *walk, glia_value *out, const glia_value *a,
                         const glia_value *b) {
    const glia_value *larger =
        a->count > b->count || (a->count == b->count && a->sizes.count > b->sizes.count) ? a : b;
    if (glia_min(a->count, b->count) != 1 &&
        (a->sizes.count != b->sizes.count ||
         memcmp(a->sizes.at, b->sizes.at, a->sizes.count * sizeof(int64_t)) != 0))
        return glia_walk_refuse(walk, "its constants have different sizes");
    const bool ok =
        glia_walk_new_constant(walk, out, glia_min(a->count, b->count) ? larger->sizes : LIST(0));
    out->is_integer = a->is_integer;
    for (size_t i = 0; ok && i < out->count; i++) {
        const double value = glia_calculate(walk->node->op_type, a->numbers[a->count > 1 ? i : 0],
                                            b->numbers[b->count > 1 ? i : 0]);
        out->numbers[i] = a->is_integer ? trunc(value) : value;
    }
    return ok;
}
