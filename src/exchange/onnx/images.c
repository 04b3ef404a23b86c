/* The nodes that take images. ONNX has their channels first, and glia last. */
#include "exchange/onnx/walk.h"

#include "base/number.h"

static bool has_order(const glia_walk *walk, size_t channels) {
    const size_t pixels = glia_walk_width(walk) / channels;
    bool same = true;
    for (size_t i = 0; i < glia_walk_width(walk); i++)
        same &= glia_walk_order(walk)[i] == i % pixels * channels + i / pixels;
    return same;
}

/* The first such node settles the shape of the model's input. */
static bool take_images(glia_walk *walk) {
    glia_draft *draft = walk->draft;
    const glia_list sizes = walk->sizes;
    if (!glia_walk_takes_rows(walk, 0))
        return false;
    if (walk->pads[0][1] || walk->pads[1][1])
        return glia_walk_refuse(walk, "glia cannot pad the channels");
    if (sizes.count < 3 || sizes.count > 4 || sizes.at[0] != (int64_t)walk->batch)
        return glia_walk_refuse(walk, "glia runs it on batches of signals and of flat images");
    const size_t channels = (size_t)sizes.at[1];
    const glia_shape image = {
        3,
        {sizes.count == 4 ? (size_t)sizes.at[2] : 1, (size_t)sizes.at[sizes.count - 1], channels}};
    if (draft->count == 0 && !has_order(walk, channels) && has_order(walk, 1)) {
        draft->in = (glia_shape){3, {channels, image.sizes[0], image.sizes[1]}};
        return glia_draft_add(draft, "channels-first") && glia_walk_lay_out(walk, sizes, channels);
    }
    draft->in = draft->count == 0 ? image : draft->in;
    const glia_shape known = glia_draft_shape(draft);
    return (has_order(walk, channels) && known.rank == 3 &&
            !memcmp(known.sizes, image.sizes, sizeof image.sizes)) ||
           glia_walk_refuse(
               walk, "its images were made by a Reshape or a Transpose that glia cannot run");
}

/* A signal has only the second of the two axes. */
static int64_t along(glia_list list, size_t axes, size_t which, size_t skipped, int64_t usual) {
    return which + axes < 2 || list.count == 0 ? usual : list.at[skipped + which + axes - 2];
}

static glia_axis read_axis(glia_walk *walk, glia_list kernel, size_t which) {
    const size_t axes = walk->sizes.count - 2;
    const glia_list pads = glia_walk_list(walk, "pads", SIZE_MAX);
    const glia_span mode = glia_walk_text(walk, "auto_pad");
    const int64_t first = which + axes < 2 ? 0 : walk->pads[0][which + axes];
    const int64_t last = which + axes < 2 ? 0 : walk->pads[1][which + axes];
    const int64_t in = (int64_t)glia_draft_shape(walk->draft).sizes[which] + first + last;
    const int64_t size = along(kernel, axes, which, 0, 1);
    const int64_t stride = along(glia_walk_list(walk, "strides", SIZE_MAX), axes, which, 0, 1);
    int64_t before = along(pads, axes, which, 0, 0);
    int64_t after = along(pads, axes, which, axes, 0);
    if (along(glia_walk_list(walk, "dilations", SIZE_MAX), axes, which, 0, 1) != 1)
        glia_walk_refuse(walk, "glia cannot run dilations");
    if (kernel.count != axes || size < 1 || stride < 1 || before < 0 || after < 0) {
        glia_walk_refuse(walk, "its kernel_shape, strides or pads are damaged");
        return (glia_axis){0};
    }
    if (glia_choice_index("SAME_UPPER|SAME_LOWER", mode) != SIZE_MAX) {
        const int64_t reach = (in - 1) / stride * stride + size;
        const int64_t all = reach > in ? reach - in : 0;
        before = (all + glia_span_is(mode, "SAME_LOWER")) / 2;
        after = all - before;
    }
    if (before + after > 0 && glia_walk_integer(walk, "count_include_pad", 0))
        glia_walk_refuse(walk,
                         "glia leaves padding out of a mean, so it cannot run count_include_pad");
    const int64_t left = (before + in + after - size) % stride;
    if (left > 0 && after + stride - left < size && glia_walk_integer(walk, "ceil_mode", 0))
        after += stride - left;
    return (glia_axis){.size = (size_t)size,
                       .stride = (size_t)stride,
                       .before = (size_t)(before + first),
                       .after = (size_t)(after + last)};
}

static const glia_draft_layer *add_window(glia_walk *walk, const char *start, glia_list kernel,
                                          const char *end) {
    const glia_axis down = read_axis(walk, kernel, 0);
    const glia_axis across = read_axis(walk, kernel, 1);
    const glia_draft_layer *stage =
        walk->failed ? NULL
                     : glia_draft_add(walk->draft, "%s:%zux%zu:%zux%zu:%zu+%zux%zu+%zu%s", start,
                                      down.size, across.size, down.stride, across.stride,
                                      down.before, down.after, across.before, across.after, end);
    if (!stage)
        return NULL;
    const size_t *out = stage->layer.out.sizes;
    glia_list sizes = walk->sizes;
    sizes.at[1] = (int64_t)out[2];
    sizes.at[2] = (int64_t)out[0];
    sizes.at[sizes.count - 1] = (int64_t)out[1];
    memset(walk->pads, 0, sizeof walk->pads);
    return glia_walk_lay_out(walk, sizes, out[2]) ? stage : NULL;
}

bool glia_take_convolution(glia_walk *walk, glia_value *out) {
    const glia_value *weights = take_images(walk) ? glia_walk_constant(walk, 1) : NULL;
    const glia_value *biases = glia_walk_input(walk, 2) ? glia_walk_constant(walk, 2) : NULL;
    char start[32];
    if (!weights || walk->failed)
        return false;
    if (glia_walk_integer(walk, "group", 1) != 1)
        return glia_walk_refuse(walk, "glia cannot run a grouped or depthwise convolution");
    const glia_list sizes = weights->sizes;
    const size_t filters = (size_t)sizes.at[0];
    const size_t channels = (size_t)sizes.at[1];
    if (sizes.count != walk->sizes.count || sizes.at[1] != walk->sizes.at[1] ||
        (biases && biases->count != filters))
        return glia_walk_refuse(walk, "its weights do not fit its input");
    glia_format(start, sizeof start, "conv:%zu", filters);
    const glia_draft_layer *stage = add_window(
        walk, start, (glia_list){sizes.count - 2, {sizes.at[2], sizes.at[3]}}, ":identity");
    if (!stage)
        return false;
    const size_t pixels = weights->count / filters / channels;
    for (size_t i = 0; i < weights->count; i++)
        stage->values[GLIA_WEIGHTS][(i % pixels * channels + i / pixels % channels) * filters +
                                    i / pixels / channels] = (float)weights->numbers[i];
    for (size_t f = 0; biases && f < filters; f++)
        stage->values[GLIA_BIASES][f] = (float)biases->numbers[f];
    return glia_walk_advance(walk, out);
}

bool glia_take_pooling(glia_walk *walk, glia_value *out) {
    return take_images(walk) &&
           add_window(walk, glia_walk_is(walk, "MaxPool") ? "maxpool" : "avgpool",
                      glia_walk_list(walk, "kernel_shape", SIZE_MAX), "") &&
           glia_walk_advance(walk, out);
}

/* The sizes after a reduction, and the stride of the one axis that it leaves beside the batch. */
static glia_list reduce(glia_walk *walk, size_t *stride) {
    const glia_list in = walk->sizes;
    const bool is_global = walk->node->op_type[0] == 'G';
    const glia_list axes = glia_walk_list(walk, "axes", 1);
    bool is_reduced[GLIA_ONNX_MOST_AXES] = {false};
    glia_list out = {0};
    for (size_t i = 0; i < axes.count; i++)
        is_reduced[glia_walk_axis(walk, axes.at[i], in.count)] = true;
    for (size_t i = 0; i < in.count; i++) {
        is_reduced[i] |= is_global && i > 1;
        if (!is_reduced[i] || glia_walk_integer(walk, "keepdims", 1))
            out.at[out.count++] = is_reduced[i] ? 1 : in.at[i];
        *stride = is_reduced[i] || in.at[i] == 1 ? *stride * (size_t)in.at[i] : 1;
    }
    if (is_reduced[0])
        glia_walk_refuse(walk, "it mixes the rows of a batch");
    return out;
}

bool glia_take_reduction(glia_walk *walk, glia_value *out) {
    if (walk->draft->count == 0 && walk->sizes.count > 2 &&
        glia_walk_list(walk, "axes", 1).at[0] != 1 && !take_images(walk))
        return false;
    const glia_shape image = glia_draft_shape(walk->draft);
    size_t stride = 1;
    const glia_list sizes = reduce(walk, &stride);
    bool fits = image.rank == 3 && glia_list_product(sizes) == walk->batch * image.sizes[2];
    for (size_t i = 0; fits && i < glia_walk_width(walk); i++)
        fits = glia_walk_order(walk)[i] % image.sizes[2] == i / stride % image.sizes[2];
    if (!glia_walk_takes_rows(walk, 0) || !fits || walk->failed)
        return glia_walk_refuse(walk, "glia can reduce only over all the pixels of each channel");
    return (glia_walk_is(walk, "GlobalMaxPool|ReduceMax")
                ? glia_draft_add(walk->draft, "maxpool:%zux%zu", image.sizes[0], image.sizes[1])
                : glia_draft_add(walk->draft, "globalavgpool")) &&
           glia_walk_lay_out(walk, sizes, 1) && glia_walk_advance(walk, out);
}

bool glia_take_pad(glia_walk *walk, glia_value *out) {
    const glia_list pads = glia_walk_list(walk, "pads", 1);
    const glia_span mode = glia_walk_text(walk, "mode");
    const glia_value *value = glia_walk_input(walk, 2) ? glia_walk_constant(walk, 2) : NULL;
    const size_t rank = walk->sizes.count;
    bool fits = glia_walk_takes_rows(walk, 0) && pads.count == 2 * rank && rank > 2 &&
                !glia_walk_input(walk, 3) && (mode.length == 0 || glia_span_is(mode, "constant")) &&
                glia_walk_real(walk, "value", 0) == 0 &&
                (!value || value->count == 0 || value->numbers[0] == 0);
    for (size_t i = 0; fits && i < pads.count; i++) {
        fits = i % rank == 0 ? pads.at[i] == 0 : pads.at[i] >= 0;
        walk->pads[i / rank][i % rank] = pads.at[i];
    }
    return (fits ||
            glia_walk_refuse(walk, "glia can pad only the sides of an image, with zeros")) &&
           glia_walk_advance(walk, out);
}
