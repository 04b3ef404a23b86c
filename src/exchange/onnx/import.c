/* Reading an ONNX file, and handing each of its nodes to what knows it. */
#include "exchange/formats.h"

#include "base/number.h"
#include "exchange/onnx/walk.h"

enum { MOST_NODES = 10000, MOST_INPUTS = 1 << 22, OLDEST_OPSET = 7, MADE_UP_BATCH = 7919 };

static const struct {
    const char *types;
    glia_node_function *take;
} known[] = {
    {"Constant", glia_take_constant},
    {"ConstantOfShape", glia_take_filled},
    {"Shape", glia_take_shape},
    {"Gather|Slice", glia_take_part},
    {"Concat", glia_take_concat},
    {"Identity|Cast|Dropout", glia_take_identity},
    {"Reshape|Flatten|Squeeze|Unsqueeze", glia_take_reshape},
    {"Transpose", glia_take_transpose},
    {"Add|Sub|Mul|Div", glia_take_arithmetic},
    {"Scaler", glia_take_scaler},
    {"BatchNormalization", glia_take_batchnorm},
    {"LayerNormalization", glia_take_layernorm},
    {"Gemm|MatMul", glia_take_product},
    {"Relu|LeakyRelu|PRelu|Sigmoid|HardSigmoid|Tanh|Gelu|Elu|Selu|Softplus|Softsign|Sin|Cos|Clip",
     glia_take_curve},
    {"Imputer", glia_take_imputer},
    {"Binarizer", glia_take_binarizer},
    {"IsNaN", glia_take_is_nan},
    {"Where", glia_take_where},
    {"Conv", glia_take_convolution},
    {"MaxPool|AveragePool", glia_take_pooling},
    {"GlobalAveragePool|GlobalMaxPool|ReduceMean|ReduceMax", glia_take_reduction},
    {"Pad", glia_take_pad},
    {"Softmax|LogSoftmax", glia_take_softmax},
    {"ArgMax", glia_take_arg_max},
    {"ArrayFeatureExtractor", glia_take_labels},
    {"ZipMap", glia_take_zip_map}};

static bool only_looks(const glia_walk *walk) {
    return glia_walk_is(walk, "Shape|ArgMax|ZipMap|Binarizer|IsNaN");
}

static bool is_standard(const char *domain) {
    return glia_choice_index("|ai.onnx", glia_span_of(domain ? domain : "")) != SIZE_MAX;
}

static bool take_node(glia_walk *walk) {
    const onnx_node *node = walk->node;
    glia_value *out = node->n_output ? glia_walk_find(walk, node->output[0]) : NULL;
    if (!is_standard(node->domain) && strcmp(node->domain, "ai.onnx.ml") != 0)
        return glia_walk_refuse(walk, "glia cannot run operators of %.60s", node->domain);
    if (!out || out->kind != GLIA_VALUE_UNSET)
        return glia_walk_refuse(walk, "it is damaged, as it has no output of its own");
    if (glia_is_complement(walk))
        return glia_take_complement(walk, out);
    bool is_in_fork = false;
    for (size_t i = 0; i < node->n_input; i++) {
        glia_value *in = glia_walk_input(walk, i);
        if (in && in->kind == GLIA_VALUE_UNSET)
            return glia_walk_refuse(walk, "nothing that glia runs gives its input \"%.60s\"",
                                    node->input[i]);
        if (in && in->kind == GLIA_VALUE_ROWS && in->uses > 1 && !only_looks(walk) &&
            !glia_walk_is(walk, "Concat") && !walk->fork.rows &&
            !(glia_walk_takes_rows(walk, i) && glia_fork_open(walk, in)))
            return false;
        is_in_fork |= in && in->kind == GLIA_VALUE_TRIAL;
    }
    if (is_in_fork)
        return glia_take_in_fork(walk, out);
    for (size_t i = 0; i < GLIA_COUNT(known); i++)
        if (glia_walk_is(walk, known[i].types))
            return known[i].take(walk, out);
    return glia_walk_refuse(walk, "glia cannot run this operator");
}

static bool add_names(glia_walk *walk, char *const *names, size_t count) {
    bool ok = true;
    for (size_t i = 0, index; ok && i < count; i++)
        ok = !names[i] || !names[i][0] ||
             glia_dictionary_add(&walk->names, glia_span_of(names[i]), &index, walk->draft->error);
    return ok;
}

static bool list_values(glia_walk *walk, const onnx_graph *graph) {
    bool ok = graph->n_node <= MOST_NODES ||
              GLIA_FAIL(walk->draft->error, GLIA_ERROR_LIMIT, "it has over %d nodes", MOST_NODES);
    for (size_t i = 0; ok && i < graph->n_input; i++)
        ok = add_names(walk, &graph->input[i]->name, 1);
    for (size_t i = 0; ok && i < graph->n_initializer; i++)
        ok = add_names(walk, &graph->initializer[i]->name, 1);
    for (size_t i = 0; ok && i < graph->n_node; i++)
        ok = add_names(walk, graph->node[i]->input, graph->node[i]->n_input) &&
             add_names(walk, graph->node[i]->output, graph->node[i]->n_output) &&
             (graph->node[i]->op_type ||
              glia_walk_refuse(walk, "it is damaged, as a node has no operator"));
    walk->values = ok ? glia_allocate(walk->draft->scratch, walk->names.count, sizeof *walk->values,
                                      walk->draft->error)
                      : NULL;
    for (size_t i = 0; walk->values && i < graph->n_node; i++) {
        walk->node = graph->node[i];
        for (size_t k = 0; !only_looks(walk) && k < walk->node->n_input; k++)
            if (glia_walk_input(walk, k))
                glia_walk_input(walk, k)->uses++;
    }
    return walk->values != NULL;
}

static bool take_constants(glia_walk *walk, const onnx_graph *graph) {
    for (size_t i = 0; i < graph->n_initializer; i++) {
        glia_value *value = glia_walk_find(walk, graph->initializer[i]->name);
        if (value && !glia_walk_decode(walk, graph->initializer[i], value)) {
            glia_error_locate(walk->draft->error, "tensor \"%.60s\"", graph->initializer[i]->name);
            return false;
        }
    }
    return true;
}

/* The first axis is the batch, unless it is the only one and has a size. */
static bool take_input(glia_walk *walk, const onnx_port *port) {
    const GliaOnnx__TypeProto__Tensor *type =
        port->type && port->type->value_case == GLIA_ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE
            ? port->type->tensor_type
            : NULL;
    if (!type || (type->elem_type != ONNX_TYPE(FLOAT) && type->elem_type != ONNX_TYPE(DOUBLE)) ||
        !type->shape || type->shape->n_dim - 1 > GLIA_MAX_RANK)
        return glia_walk_refuse(walk, "its input must be floats or doubles, with from 1 to 4 axes");
    glia_list sizes = {type->shape->n_dim, {0}};
    glia_shape row = {1, {1}};
    walk->batch = 1;
    for (size_t i = 0; i < sizes.count; i++) {
        const onnx_dimension *axis = type->shape->dim[i];
        const bool is_fixed = axis->value_case == ONNX_HAS_SIZE && axis->dim_value > 0;
        if (is_fixed ? axis->dim_value > MOST_INPUTS : i > 0)
            return glia_walk_refuse(walk, "axis %zu of its input needs a fixed size, of at most %d",
                                    i, MOST_INPUTS);
        sizes.at[i] = is_fixed ? axis->dim_value : MADE_UP_BATCH;
        if (i == 0 && (sizes.count > 1 || !is_fixed))
            walk->batch = (size_t)sizes.at[0];
        else
            row.sizes[(row.rank = glia_max(1, i)) - 1] = (size_t)sizes.at[i];
    }
    if (glia_shape_size(row) > MOST_INPUTS)
        return GLIA_FAIL(walk->draft->error, GLIA_ERROR_LIMIT,
                         "its input has over %d numbers in a row", MOST_INPUTS);
    return glia_draft_start(walk->draft, row) && glia_walk_lay_out(walk, sizes, 1) &&
           glia_walk_advance(walk, glia_walk_find(walk, port->name));
}

/* Old files list their constants among the inputs. */
static bool find_input(glia_walk *walk, const onnx_graph *graph) {
    const onnx_port *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < graph->n_input; i++) {
        const glia_value *value = glia_walk_find(walk, graph->input[i]->name);
        if (value && value->kind == GLIA_VALUE_UNSET) {
            found = graph->input[i];
            count++;
        }
    }
    return found && count == 1
               ? take_input(walk, found)
               : glia_walk_refuse(walk, "it has %zu inputs, but glia runs graphs with one", count);
}

/* glia's own exports list them in order. */
static bool take_names(const glia_walk *walk, const onnx_model *model) {
    glia_dictionary *names = &walk->draft->input_names;
    bool ok = true;
    for (size_t i = 0, index; ok && i < model->n_metadata_props; i++) {
        const glia_span name = glia_span_of(model->metadata_props[i]->value);
        char key[32];
        glia_format(key, sizeof key, "input.%zu", names->count);
        if (glia_span_is(glia_span_of(model->metadata_props[i]->key), key) && name.length > 0 &&
            glia_utf8_length(name) == name.length)
            ok = glia_dictionary_add(names, name, &index, walk->draft->error);
    }
    return ok;
}

static bool take_model(glia_walk *walk, const onnx_model *model) {
    for (size_t i = 0; i < model->n_opset_import; i++)
        if (is_standard(model->opset_import[i]->domain))
            walk->opset = model->opset_import[i]->version;
    if (!model->graph || model->n_opset_import == 0)
        return glia_walk_refuse(walk,
                                "it is cut off or damaged, as it lacks its graph or its opset");
    if (walk->opset != 0 && walk->opset < OLDEST_OPSET)
        return glia_walk_refuse(walk, "its opset is older than %d", OLDEST_OPSET);
    if (!list_values(walk, model->graph) || !take_constants(walk, model->graph) ||
        !find_input(walk, model->graph))
        return false;
    for (size_t i = 0; i < model->graph->n_node; i++) {
        walk->node = model->graph->node[i];
        if (!take_node(walk) || walk->failed) {
            glia_error_locate(walk->draft->error, "node %zu, %.60s", i + 1, walk->node->op_type);
            return false;
        }
    }
    return glia_walk_conclude(walk, model->graph) && take_names(walk, model);
}

static void *allocate(void *user, size_t size) {
    glia_walk *walk = user;
    void *room = glia_allocate_unset(walk->draft->scratch, size, 1, walk->draft->error);
    walk->failed |= !room;
    return room;
}

static void leave_to_arena(void *user, void *block) {
    (void)user;
    (void)block;
}

bool glia_import_onnx(glia_draft *draft, glia_span bytes, const char *path, glia_error *error) {
    glia_walk walk = {.draft = draft,
                      .path = path,
                      .names = glia_dictionary_in(draft->scratch),
                      .order.arena = draft->scratch,
                      .fork.arena.context = draft->scratch->context};
    ProtobufCAllocator allocator = {allocate, leave_to_arena, &walk};
    const onnx_model *model =
        glia_onnx__model_proto__unpack(&allocator, bytes.length, (const uint8_t *)bytes.start);
    if (!model)
        return !walk.failed &&
               GLIA_FAIL(error, GLIA_ERROR_FORMAT, "it is cut off or damaged, or is not ONNX");
    const bool ok = take_model(&walk, model);
    glia_arena_free(&walk.fork.arena);
    if (!ok && error && error->code == GLIA_ERROR_FORMAT &&
        glia_span_is(glia_span_of(model->producer_name), "glia"))
        glia_error_locate(
            error, "glia reads only the plainest of its own exports back, so use the .glia file");
    return ok;
}
