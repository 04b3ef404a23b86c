#include "exchange/onnx/builder.h"

#include "base/number.h"

/* Old ones, which every runtime knows. */
enum { USUAL_OPSET = 13, IR_VERSION = 7 };

static glia_onnx_parts parts_in(glia_arena *arena) {
    return (glia_onnx_parts){.nodes.arena = arena, .inputs.arena = arena, .outputs.arena = arena};
}

glia_onnx_builder glia_onnx_begin(glia_arena *arena, glia_error *error) {
    return (glia_onnx_builder){.arena = arena,
                               .error = error,
                               .parts = parts_in(arena),
                               .constants.arena = arena,
                               .properties.arena = arena,
                               .opset = USUAL_OPSET};
}

void *glia_onnx_room(glia_onnx_builder *g, size_t count, size_t size) {
    void *room = g->failed ? NULL : glia_allocate(g->arena, count, size, g->error);
    g->failed = !room;
    return room;
}

static void *copy_bytes(glia_onnx_builder *g, const void *bytes, size_t size) {
    void *copy = glia_onnx_room(g, size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static char *copy(glia_onnx_builder *g, const char *text) {
    return g->failed || !text ? NULL : copy_bytes(g, text, strlen(text) + 1);
}

static char *new_name(glia_onnx_builder *g, const char *stem) {
    char name[64];
    glia_format(name, sizeof name, "%s_%zu", stem, ++g->names);
    return copy(g, name);
}

static void *new_message(glia_onnx_builder *g, const ProtobufCMessageDescriptor *kind,
                         glia_buffer *list) {
    void *message = glia_onnx_room(g, 1, kind->sizeof_message);
    if (message)
        protobuf_c_message_init(kind, message);
    if (message && list)
        g->failed = !glia_buffer_append(list, (const void *)&message, sizeof message, g->error);
    return message;
}

#define NEW(g, kind, list) new_message(g, &glia_onnx__##kind##__descriptor, list)

const char *glia_onnx_add(glia_onnx_builder *g, const char *type, const char *const *inputs,
                          size_t count) {
    onnx_node *node = g->last = NEW(g, node_proto, &g->parts.nodes);
    char **names = glia_onnx_room(g, count + 1, sizeof *names);
    if (!node || !names)
        return NULL;
    for (size_t i = 0; i < count; i++)
        names[i] = copy(g, inputs[i]);
    node->op_type = copy(g, type);
    node->input = names;
    node->n_input = count;
    node->output = names + count;
    node->n_output = 1;
    node->attribute = glia_onnx_room(g, 4, sizeof(void *));
    return names[count] = new_name(g, type);
}

static onnx_attribute *add_attribute(glia_onnx_builder *g, const char *name,
                                     GliaOnnx__AttributeProto__AttributeType type) {
    onnx_attribute *own = NEW(g, attribute_proto, NULL);
    if (!own)
        return NULL;
    g->last->attribute[g->last->n_attribute++] = own;
    own->name = copy(g, name);
    own->has_type = true;
    own->type = type;
    own->has_i = type == ONNX_ATTRIBUTE(INT);
    own->has_f = type == ONNX_ATTRIBUTE(FLOAT);
    own->has_s = type == ONNX_ATTRIBUTE(STRING);
    own->has_g = type == ONNX_ATTRIBUTE(GRAPH);
    return own;
}

void glia_onnx_set(glia_onnx_builder *g, const char *name, int64_t value) {
    onnx_attribute *own = add_attribute(g, name, ONNX_ATTRIBUTE(INT));
    if (own)
        own->i = value;
}

void glia_onnx_set_list(glia_onnx_builder *g, const char *name, glia_list values) {
    onnx_attribute *own = add_attribute(g, name, ONNX_ATTRIBUTE(INTS));
    if (!own)
        return;
    own->ints = copy_bytes(g, values.at, sizeof values.at);
    own->n_ints = values.count;
}

void glia_onnx_set_float(glia_onnx_builder *g, const char *name, float value) {
    onnx_attribute *own = add_attribute(g, name, ONNX_ATTRIBUTE(FLOAT));
    if (own)
        own->f = value;
}

static ProtobufCBinaryData bytes_of(glia_onnx_builder *g, const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)copy(g, text)};
}

void glia_onnx_set_text(glia_onnx_builder *g, const char *name, const char *value) {
    onnx_attribute *own = add_attribute(g, name, ONNX_ATTRIBUTE(STRING));
    if (own)
        own->s = bytes_of(g, value);
}

static onnx_tensor *add_constant(glia_onnx_builder *g, int type, glia_list sizes) {
    onnx_tensor *own = NEW(g, tensor_proto, &g->constants);
    if (!own)
        return NULL;
    own->name = new_name(g, "constant");
    own->has_data_type = true;
    own->data_type = type;
    own->dims = copy_bytes(g, sizes.at, sizeof sizes.at);
    own->n_dims = sizes.count;
    return own;
}

const char *glia_onnx_floats(glia_onnx_builder *g, float *values, glia_list sizes) {
    onnx_tensor *own = add_constant(g, ONNX_TYPE(FLOAT), sizes);
    if (!own)
        return NULL;
    own->float_data = values;
    own->n_float_data = glia_list_product(sizes);
    return own->name;
}

const char *glia_onnx_integers(glia_onnx_builder *g, int64_t *values, glia_list sizes) {
    onnx_tensor *own = add_constant(g, ONNX_TYPE(INT64), sizes);
    if (!own)
        return NULL;
    own->int64_data = values;
    own->n_int64_data = glia_list_product(sizes);
    return own->name;
}

const char *glia_onnx_texts(glia_onnx_builder *g, const char *const *values, size_t count) {
    onnx_tensor *own = add_constant(g, ONNX_TYPE(STRING), LIST((int64_t)count));
    ProtobufCBinaryData *texts = glia_onnx_room(g, count, sizeof *texts);
    if (!own || !texts)
        return NULL;
    for (size_t i = 0; i < count; i++)
        texts[i] = bytes_of(g, values[i]);
    own->string_data = texts;
    own->n_string_data = count;
    return own->name;
}

const char *glia_onnx_scalar(glia_onnx_builder *g, float value) {
    return glia_onnx_floats(g, copy_bytes(g, &value, sizeof value), (glia_list){0});
}

const char *glia_onnx_list(glia_onnx_builder *g, glia_list values) {
    return glia_onnx_integers(g, copy_bytes(g, values.at, sizeof values.at),
                              LIST((int64_t)values.count));
}

const char *glia_onnx_indices(glia_onnx_builder *g, glia_indices values) {
    int64_t *wide = glia_onnx_room(g, values.count, sizeof *wide);
    for (size_t i = 0; wide && i < values.count; i++)
        wide[i] = values.values[i];
    return glia_onnx_integers(g, wide, LIST((int64_t)values.count));
}

const char *glia_onnx_with(glia_onnx_builder *g, const char *type, const char *x, float number) {
    const char *constant = glia_onnx_scalar(g, number);
    return NODE(g, type, x, constant);
}

const char *glia_onnx_cast(glia_onnx_builder *g, const char *x, int type) {
    x = NODE(g, "Cast", x);
    glia_onnx_set(g, "to", type);
    return x;
}

const char *glia_onnx_reshape(glia_onnx_builder *g, const char *x, glia_list sizes) {
    const char *constant = glia_onnx_list(g, sizes);
    return NODE(g, "Reshape", x, constant);
}

const char *glia_onnx_columns(glia_onnx_builder *g, const char *x, size_t first, size_t end) {
    const char *from = glia_onnx_list(g, LIST((int64_t)first));
    const char *to = glia_onnx_list(g, LIST((int64_t)end));
    const char *axis = glia_onnx_list(g, LIST(1));
    return NODE(g, "Slice", x, from, to, axis);
}

const char *glia_onnx_gather(glia_onnx_builder *g, const char *x, glia_indices columns) {
    const char *constant = glia_onnx_indices(g, columns);
    x = NODE(g, "Gather", x, constant);
    glia_onnx_set(g, "axis", 1);
    return x;
}

const char *glia_onnx_join(glia_onnx_builder *g, const char *const *parts, size_t count) {
    const char *x = glia_onnx_add(g, "Concat", parts, count);
    glia_onnx_set(g, "axis", 1);
    return x;
}

const char *glia_onnx_reduce(glia_onnx_builder *g, const char *type, const char *x, int64_t axis,
                             bool keeps_axis) {
    const bool is_sum = strcmp(type, "ReduceSum") == 0;
    const char *const inputs[] = {x, is_sum ? glia_onnx_list(g, LIST(axis)) : NULL};
    x = glia_onnx_add(g, type, inputs, is_sum ? 2 : 1);
    if (type[0] == 'A')
        glia_onnx_set(g, "axis", axis);
    else if (!is_sum)
        glia_onnx_set_list(g, "axes", LIST(axis));
    glia_onnx_set(g, "keepdims", keeps_axis);
    return x;
}

static void add_port(glia_onnx_builder *g, glia_buffer *list, const char *name, int type,
                     glia_list sizes) {
    onnx_port *port = NEW(g, value_info_proto, list);
    GliaOnnx__TypeProto *kind = NEW(g, type_proto, NULL);
    GliaOnnx__TypeProto__Tensor *tensor = NEW(g, type_proto__tensor, NULL);
    GliaOnnx__TensorShapeProto *shape = NEW(g, tensor_shape_proto, NULL);
    glia_buffer axes = {.arena = g->arena};
    for (size_t i = 0; i < sizes.count; i++) {
        onnx_dimension *axis = NEW(g, tensor_shape_proto__dimension, &axes);
        if (!axis)
            return;
        axis->value_case = sizes.at[i] < 0
                               ? GLIA_ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM
                               : ONNX_HAS_SIZE;
        if (sizes.at[i] < 0)
            axis->dim_param = copy(g, "rows");
        else
            axis->dim_value = sizes.at[i];
    }
    if (!port || !kind || !tensor || !shape)
        return;
    port->name = copy(g, name);
    port->type = kind;
    kind->value_case = GLIA_ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    kind->tensor_type = tensor;
    tensor->has_elem_type = true;
    tensor->elem_type = type;
    tensor->shape = shape;
    shape->dim = (void *)axes.bytes;
    shape->n_dim = sizes.count;
}

const char *glia_onnx_input(glia_onnx_builder *g, const char *name, int type, glia_list sizes) {
    name = name ? name : new_name(g, "input");
    add_port(g, &g->parts.inputs, name, type, sizes);
    return name;
}

void glia_onnx_output(glia_onnx_builder *g, const char *name, const char *x, int type,
                      glia_list sizes) {
    if (name && NODE(g, "Identity", x))
        g->last->output[0] = copy(g, name);
    add_port(g, &g->parts.outputs, name ? name : x, type, sizes);
}

void glia_onnx_property(glia_onnx_builder *g, const char *key, const char *value) {
    GliaOnnx__StringStringEntryProto *entry = NEW(g, string_string_entry_proto, &g->properties);
    if (!entry)
        return;
    entry->key = copy(g, key);
    entry->value = copy(g, value);
}

static onnx_graph graph_of(glia_onnx_builder *g) {
    onnx_graph graph;
    glia_onnx__graph_proto__init(&graph);
    graph.name = new_name(g, "glia");
    graph.node = (void *)g->parts.nodes.bytes;
    graph.n_node = g->parts.nodes.size / sizeof(void *);
    graph.input = (void *)g->parts.inputs.bytes;
    graph.n_input = g->parts.inputs.size / sizeof(void *);
    graph.output = (void *)g->parts.outputs.bytes;
    graph.n_output = g->parts.outputs.size / sizeof(void *);
    return graph;
}

glia_onnx_parts glia_onnx_begin_loop(glia_onnx_builder *g) {
    const glia_onnx_parts outer = g->parts;
    g->parts = parts_in(g->arena);
    return outer;
}

const char *glia_onnx_end_loop(glia_onnx_builder *g, glia_onnx_parts outer,
                               const char *const inputs[3]) {
    const onnx_graph body = graph_of(g);
    const size_t size = g->failed ? 0 : glia_onnx__graph_proto__get_packed_size(&body);
    uint8_t *packed = glia_onnx_room(g, size, 1);
    g->parts = outer;
    const char *result = glia_onnx_add(g, "Loop", inputs, 3);
    onnx_attribute *own = add_attribute(g, "body", ONNX_ATTRIBUTE(GRAPH));
    if (own)
        own->g = (ProtobufCBinaryData){glia_onnx__graph_proto__pack(&body, packed), packed};
    return result;
}

bool glia_onnx_write(glia_onnx_builder *g, glia_writer *out) {
    GliaOnnx__OperatorSetIdProto *opset = NEW(g, operator_set_id_proto, NULL);
    onnx_graph graph = graph_of(g);
    onnx_model model;
    glia_onnx__model_proto__init(&model);
    model.producer_name = copy(g, "glia");
    model.producer_version = copy(g, GLIA_VERSION);
    if (g->failed || !opset)
        return false;
    graph.initializer = (void *)g->constants.bytes;
    graph.n_initializer = g->constants.size / sizeof(void *);
    opset->has_version = model.has_ir_version = true;
    opset->version = g->opset;
    model.ir_version = IR_VERSION + (g->opset > USUAL_OPSET);
    model.opset_import = &opset;
    model.n_opset_import = 1;
    model.graph = &graph;
    model.metadata_props = (void *)g->properties.bytes;
    model.n_metadata_props = g->properties.size / sizeof(void *);
    const size_t size = glia_onnx__model_proto__get_packed_size(&model);
    if (size > INT32_MAX)
        return GLIA_FAIL(g->error, GLIA_ERROR_LIMIT,
                         "the model takes %zu bytes, past ONNX's limit of 2 GB", size);
    if (!glia_buffer_reserve(&out->out, size, g->error))
        return false;
    out->out.size = glia_onnx__model_proto__pack(&model, (uint8_t *)out->out.bytes);
    return true;
}
