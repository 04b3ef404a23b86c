/* The decision values of one machine for each pair of classes, written "pairs:CLASSES". The inputs
 * belong to support vectors that are sorted by class, and the facts say where each class ends. A
 * vector has a weight against each other class, so the machines share one kernel value for it. */
#include "layers/kernel.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"

glia_pair glia_pair_at(size_t classes, size_t index) {
    size_t first = 0;
    for (; index >= classes - first - 1; first++)
        index -= classes - first - 1;
    return (glia_pair){first, first + 1 + index};
}

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    uint64_t count = 0;
    if (fields->count != 1 || !glia_parse_count(fields->at[0], &count) || count < 3 ||
        count > GLIA_MAX_PAIRED_CLASSES)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "give from 3 to %d classes",
                         GLIA_MAX_PAIRED_CLASSES);
    const size_t classes = (size_t)count;
    glia_format(layer->text, sizeof layer->text, "pairs:%zu", classes);
    layer->out = (glia_shape){1, {glia_pair_count(classes)}};
    layer->tensors[GLIA_WEIGHTS] = (glia_tensor){0, glia_shape_size(layer->in), classes - 1};
    layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, glia_pair_count(classes)};
    layer->tensors[GLIA_FACTS] = (glia_tensor){0, 1, classes};
    layer->scratch = classes * glia_round_up(classes - 1, GLIA_PANEL);
    return true;
}

/* A damaged model's ends stay in range. */
static size_t class_end(const glia_layer *layer, const float *parameters, size_t c, size_t first) {
    return (size_t)fminf(fmaxf(parameters[layer->tensors[GLIA_FACTS].offset + c], (float)first),
                         (float)glia_shape_size(layer->in));
}

/* Each class's vectors give their part of its machines. */
static void sum_by_class(const glia_layer *layer, const glia_layer_pass *pass, size_t room) {
    const glia_tensor ends = layer->tensors[GLIA_FACTS];
    for (size_t c = 0, first = 0; c < ends.columns; c++) {
        const size_t end = class_end(layer, pass->parameters, c, first);
        const glia_matrix own = {pass->in.data + first, pass->in.rows, end - first,
                                 pass->in.stride};
        const glia_matrix parts = {pass->scratch.data + c * room, pass->in.rows, ends.columns - 1,
                                   pass->scratch.stride};
        glia_panels weights = glia_tensor_panels(layer->tensors[GLIA_WEIGHTS], pass->parameters);
        weights.data += first * GLIA_PANEL;
        const glia_product product = glia_product_of(&own, weights, &parts);
        glia_multiply(pass->engine, &product, NULL);
        first = end;
    }
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const size_t classes = layer->tensors[GLIA_FACTS].columns;
    const size_t room = layer->scratch / classes;
    sum_by_class(layer, pass, room);
    for (size_t row = 0; row < pass->in.rows; row++) {
        const float *parts = glia_matrix_row(pass->scratch, row);
        const float *bias = pass->parameters + layer->tensors[GLIA_BIASES].offset;
        float *out = glia_matrix_row(pass->out, row);
        for (size_t i = 0; i < classes; i++)
            for (size_t j = i + 1; j < classes; j++)
                *out++ = parts[i * room + j - 1] + parts[j * room + i] + *bias++;
    }
}

static void lower(const glia_layer *layer, glia_program *program) {
    const size_t classes = layer->tensors[GLIA_FACTS].columns;
    const size_t pairs = glia_pair_count(classes);
    glia_operation parts = {.kind = GLIA_DO_GROUPS, .out = 2 * pairs};
    parts.weights = glia_program_tensor(program, layer->tensors[GLIA_WEIGHTS]);
    parts.to = glia_program_indices(program, classes);
    for (size_t c = 0; c < parts.to.count; c++)
        parts.to.values[c] =
            (uint32_t)class_end(layer, program->parameters, c, c ? parts.to.values[c - 1] : 0);
    glia_program_add(program, parts);
    const glia_operation sums = glia_program_sparse(program, 2 * pairs, pairs);
    for (size_t m = 0; !program->failed && m < pairs; m++) {
        const glia_pair pair = glia_pair_at(classes, m);
        glia_set_entry(&sums, 2 * m, pair.negative * (classes - 1) + pair.positive - 1, m, 1);
        glia_set_entry(&sums, 2 * m + 1, pair.positive * (classes - 1) + pair.negative, m, 1);
    }
    glia_tensor_read(layer->tensors[GLIA_BIASES], program->parameters, sums.biases.values);
    glia_program_add(program, sums);
}

const glia_layer_kind glia_pairs_layer = {.name = "pairs",
                                          .examples = glia_no_examples,
                                          .is_fixed = true,
                                          .is_for_svm = true,
                                          .plan = plan,
                                          .forward = forward,
                                          .lower = lower};
