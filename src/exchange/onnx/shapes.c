/* The nodes that move numbers about without changing them. */
#include "exchange/onnx/walk.h"

static bool pass_on(glia_walk *walk, glia_value *out) {
    const glia_value *in = glia_walk_input(walk, 0);
    const size_t uses = out->uses;
    if (!in)
        return glia_walk_refuse(walk, "it has no input");
    *out = *in;
    out->uses = uses;
    return true;
}

/* Also a Dropout outside training, and a Cast. */
bool glia_take_identity(glia_walk *walk, glia_value *out) {
    const int64_t to = glia_walk_integer(walk, "to", ONNX_TYPE(FLOAT));
    const glia_value *trains = glia_walk_input(walk, 2);
    if (trains && (!trains->numbers || trains->count != 1 || trains->numbers[0] != 0))
        return glia_walk_refuse(walk,
                                "it is in training mode; export the model after model.eval()");
    if (!pass_on(walk, out))
        return false;
    if (out->kind == GLIA_VALUE_CLASS || !glia_walk_is(walk, "Cast"))
        return true;
    const glia_value in = *out;
    if ((to == ONNX_TYPE(INT64) || to == ONNX_TYPE(INT32)) && in.numbers) {
        const bool ok = glia_walk_new_constant(walk, out, in.sizes);
        for (size_t i = 0; ok && i < in.count; i++)
            out->numbers[i] = trunc(in.numbers[i]);
        out->is_integer = true;
        return ok;
    }
    out->is_integer = false;
    return to == ONNX_TYPE(FLOAT) || to == ONNX_TYPE(DOUBLE) ||
           glia_walk_refuse(walk, "glia computes in floats, and cannot round to another type");
}

static glia_list reshaped(glia_walk *walk, glia_list in) {
    glia_list out = glia_walk_list(walk, "shape", 1);
    size_t open = out.count;
    for (size_t i = 0; i < out.count; i++) {
        open = out.at[i] == -1 ? i : open;
        if (out.at[i] <= 0)
            out.at[i] = out.at[i] == 0 && i < in.count ? in.at[i] : 1;
    }
    if (open < out.count)
        out.at[open] = (int64_t)(glia_list_product(in) / glia_max(1, glia_list_product(out)));
    return out;
}

static glia_list flattened(glia_walk *walk, glia_list in) {
    glia_list front = in;
    front.count = glia_clamp_place(glia_walk_integer(walk, "axis", 1), in.count);
    const size_t rows = glia_list_product(front);
    return LIST((int64_t)rows, (int64_t)(glia_list_product(in) / glia_max(1, rows)));
}

static glia_list squeezed(glia_walk *walk, glia_list in, bool adds) {
    const glia_list axes = glia_walk_list(walk, "axes", 1);
    const size_t rank = glia_min(GLIA_ONNX_MOST_AXES, in.count + (adds ? axes.count : 0));
    bool is_named[GLIA_ONNX_MOST_AXES] = {false};
    glia_list out = {0};
    for (size_t i = 0; i < axes.count; i++)
        is_named[glia_walk_axis(walk, axes.at[i], rank)] = true;
    for (size_t i = 0, taken = 0; i < rank; i++) {
        if (adds)
            out.at[out.count++] = is_named[i] || taken == in.count ? 1 : in.at[taken++];
        else if (axes.count ? !is_named[i] : in.at[i] != 1)
            out.at[out.count++] = in.at[i];
    }
    return out;
}

/* skl2onnx ends a regression by putting all its rows in one column, which nothing then uses. */
bool glia_take_reshape(glia_walk *walk, glia_value *out) {
    if (!pass_on(walk, out) || out->kind == GLIA_VALUE_CLASS)
        return !walk->failed;
    const glia_list in = out->sizes;
    out->sizes = glia_walk_is(walk, "Reshape") ? reshaped(walk, in)
                 : glia_walk_is(walk, "Flatten")
                     ? flattened(walk, in)
                     : squeezed(walk, in, glia_walk_is(walk, "Unsqueeze"));
    if (glia_list_product(out->sizes) != glia_list_product(in))
        return glia_walk_refuse(walk, "its new sizes do not hold the same numbers");
    if (out->kind == GLIA_VALUE_CONSTANT || (out->uses == 0 && out->kind == GLIA_VALUE_ROWS))
        return true;
    if (walk->batch > 1 && out->sizes.at[0] != (int64_t)walk->batch)
        return glia_walk_refuse(walk, "it mixes the rows of a batch");
    const size_t ranks_from = walk->ranks_from;
    walk->sizes = out->sizes;
    const bool ok = glia_walk_takes_rows(walk, 0) && glia_walk_advance(walk, out);
    walk->ranks_from = ranks_from;
    return ok;
}

/* Copies `count` items of `size` bytes, with the axes in the order of `axes`. */
static void permute(const char *from, char *to, size_t size, size_t count, glia_list in,
                    glia_list axes) {
    size_t strides[GLIA_ONNX_MOST_AXES];
    for (size_t i = in.count, stride = 1; i-- > 0; stride *= (size_t)in.at[i])
        strides[i] = stride;
    for (size_t place = 0; place < count; place++) {
        size_t source = 0;
        for (size_t i = in.count, rest = place; i-- > 0; rest /= (size_t)in.at[axes.at[i]])
            source += rest % (size_t)in.at[axes.at[i]] * strides[axes.at[i]];
        memcpy(to + place * size, from + source * size, size);
    }
}

bool glia_take_transpose(glia_walk *walk, glia_value *out) {
    if (!pass_on(walk, out))
        return false;
    const glia_value in = *out;
    glia_list axes = glia_walk_list(walk, "perm", SIZE_MAX);
    glia_list sizes = in.sizes;
    unsigned seen = 0;
    for (size_t i = 0; i < sizes.count; i++) {
        axes.at[i] =
            (int64_t)glia_walk_axis(walk, axes.count ? axes.at[i] : -1 - (int64_t)i, sizes.count);
        sizes.at[i] = in.sizes.at[axes.at[i]];
        seen |= 1U << axes.at[i];
    }
    if (seen + 1 != 1U << sizes.count || (!in.numbers && walk->batch > 1 && axes.at[0] != 0))
        return glia_walk_refuse(walk, "it repeats an axis, or mixes the rows of a batch");
    if (in.numbers) {
        const bool ok = glia_walk_new_constant(walk, out, sizes);
        if (ok)
            permute((const char *)in.numbers, (char *)out->numbers, sizeof(double), in.count,
                    in.sizes, axes);
        out->is_integer = in.is_integer;
        return ok;
    }
    glia_buffer order = {.arena = walk->order.arena};
    if (!glia_walk_takes_rows(walk, 0) ||
        !glia_buffer_append(&order, walk->order.bytes, walk->order.size, walk->draft->error))
        return false;
    permute(order.bytes, walk->order.bytes, sizeof(uint32_t), glia_walk_width(walk), in.sizes,
            axes);
    glia_buffer_release(&order);
    for (size_t end = 0; end < 2; end++) {
        int64_t pads[GLIA_ONNX_MOST_AXES];
        memcpy(pads, walk->pads[end], sizeof pads);
        for (size_t i = 0; i < sizes.count; i++)
            walk->pads[end][i] = pads[axes.at[i]];
    }
    walk->sizes = sizes;
    return glia_walk_advance(walk, out);
}
