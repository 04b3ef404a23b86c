/* A model as an ONNX graph: its input, its encoder, its operations and its outputs. */
#include "exchange/formats.h"

#include "base/number.h"
#include "exchange/onnx/operations.h"

enum { CENTRE, REST, SCALE, MISSING, PLACE, SETTINGS };

typedef struct exporter {
    glia_onnx_builder *g;
    const glia_lowered *lowered;
    const char *columns; /* The input, as flat rows. */
    const char *cells;   /* Its columns, once for each of their features. */
    const char *features;
} exporter;

/* A row of each setting, by feature. A category's feature has its place, and a number's -1. */
static float *list_settings(const exporter *job, uint32_t *columns) {
    const glia_side *side = &job->lowered->model->schema.inputs;
    float *all = glia_onnx_room(job->g, side->features, SETTINGS * sizeof *all);
    for (const glia_field *field = side->fields;
         all && columns && field < side->fields + side->field_count; field++) {
        for (size_t k = 0; k < field->features; k++) {
            const size_t at = field->first_feature + k;
            columns[at] = (uint32_t)(field->first_column + (field->categories.count ? 0 : k));
            const glia_float_scaling own = job->lowered->scalings[columns[at]];
            const float values[] = {own.centre, own.rest, own.scale, own.missing,
                                    field->categories.count ? (float)k : -1};
            for (size_t s = 0; s < SETTINGS; s++)
                all[s * side->features + at] = values[s];
        }
    }
    return all;
}

static bool are_same(const float *values, size_t count) {
    bool same = true;
    for (size_t i = 1; i < count; i++)
        same &= values[i] == values[0];
    return same;
}

static const char *setting(glia_onnx_builder *g, float *values, size_t count) {
    return glia_onnx_floats(g, values, LIST(are_same(values, count) ? 1 : (int64_t)count));
}

static void encode(exporter *job) {
    glia_onnx_builder *g = job->g;
    const glia_side *side = &job->lowered->model->schema.inputs;
    const size_t count = side->features;
    uint32_t *columns = glia_onnx_room(g, count, sizeof *columns);
    float *all = list_settings(job, columns);
    if (!all)
        return;
    const char *x = job->cells =
        side->categories ? glia_onnx_gather(g, job->columns, (glia_indices){columns, count})
                         : job->columns;
    for (size_t s = CENTRE; s <= SCALE; s++)
        if (all[s * count] != (float)(s == SCALE) || !are_same(all + s * count, count))
            x = NODE(g, s == SCALE ? "Mul" : "Sub", x, setting(g, all + s * count, count));
    const char *is_missing = NODE(g, "IsNaN", x);
    job->features = NODE(g, "Where", is_missing, setting(g, all + MISSING * count, count), x);
    if (side->categories == 0)
        return;
    const char *places = setting(g, all + PLACE * count, count);
    const char *present =
        glia_onnx_cast(g, NODE(g, "Equal", NODE(g, "Floor", job->cells), places), ONNX_TYPE(FLOAT));
    job->features = NODE(g, "Where", glia_onnx_with(g, "Less", places, 0), job->features, present);
}

static void put_error(const exporter *job, const char *rebuilt) {
    glia_onnx_builder *g = job->g;
    const char *misses = NODE(g, "Sub", rebuilt, job->features);
    const char *is_missing = NODE(g, "IsNaN", job->cells);
    misses = NODE(g, "Mul", misses, misses);
    misses = glia_onnx_reduce(
        g, "ReduceSum", NODE(g, "Where", is_missing, glia_onnx_scalar(g, 0), misses), 1, false);
    const char *present =
        glia_onnx_cast(g, NODE(g, "Not", NODE(g, "IsNaN", job->columns)), ONNX_TYPE(FLOAT));
    glia_onnx_output(g, "error",
                     NODE(g, "Div", misses, glia_onnx_reduce(g, "ReduceSum", present, 1, false)),
                     ONNX_TYPE(FLOAT), LIST(-1));
}

/* Labels that are all whole numbers stay numbers. */
static const char *list_labels(glia_onnx_builder *g, const glia_side *targets, int *type) {
    const char **words = glia_onnx_room(g, targets->categories, sizeof *words);
    int64_t *numbers = glia_onnx_room(g, targets->categories, sizeof *numbers);
    bool are_whole = true;
    size_t count = 0;
    for (const glia_field *field = targets->fields;
         words && numbers && field < targets->fields + targets->field_count; field++) {
        for (size_t k = 0; k < field->categories.count; k++, count++) {
            double value = 0;
            words[count] = glia_dictionary_words(&field->categories)[k];
            are_whole &= field->numbered && glia_parse_number(glia_span_of(words[count]), &value) &&
                         value == floor(value) && fabs(value) < 0x1p53;
            numbers[count] = are_whole ? (int64_t)value : 0;
        }
    }
    *type = are_whole ? ONNX_TYPE(INT64) : ONNX_TYPE(STRING);
    return are_whole ? glia_onnx_integers(g, numbers, LIST((int64_t)count))
                     : glia_onnx_texts(g, words, count);
}

/* The place of each target's class among the scores. */
static const char *choose_classes(const exporter *job, const char *scores) {
    glia_onnx_builder *g = job->g;
    const glia_side *targets = &job->lowered->model->schema.targets;
    if (targets->threshold > 0) {
        const char *wins = glia_onnx_with(g, "Greater", glia_onnx_columns(g, scores, 1, 2),
                                          (float)targets->threshold);
        return glia_onnx_reshape(g, glia_onnx_cast(g, wins, ONNX_TYPE(INT64)), LIST(-1));
    }
    if (targets->columns > 1) {
        uint32_t *firsts = glia_onnx_room(g, targets->columns, sizeof *firsts);
        for (size_t j = 0; firsts && j < targets->columns; j++)
            firsts[j] = (uint32_t)(2 * j);
        const char *own = glia_onnx_reduce(
            g, "ArgMax", glia_onnx_reshape(g, scores, LIST(0, (int64_t)targets->columns, 2)), 2,
            false);
        return NODE(g, "Add", own, glia_onnx_indices(g, (glia_indices){firsts, targets->columns}));
    }
    if (job->lowered->tie > 0)
        scores = NODE(g, "Min", scores,
                      glia_onnx_with(g, "Sub", glia_onnx_reduce(g, "ReduceMax", scores, 1, true),
                                     job->lowered->tie));
    return glia_onnx_reduce(g, "ArgMax", scores, 1, false);
}

static void put_answers(const exporter *job, const char *x) {
    glia_onnx_builder *g = job->g;
    const glia_schema *schema = &job->lowered->model->schema;
    const glia_list sizes = LIST(-1, (int64_t)glia_schema_outputs(schema));
    const int64_t targets = (int64_t)schema->targets.columns;
    if (schema->task != GLIA_TASK_CLASSIFICATION) {
        glia_onnx_output(g, "values", x, ONNX_TYPE(FLOAT), sizes);
        return;
    }
    int type;
    const char *labels = list_labels(g, &schema->targets, &type);
    glia_onnx_output(g, glia_schema_has_probabilities(schema) ? "probabilities" : "scores", x,
                     ONNX_TYPE(FLOAT), sizes);
    glia_onnx_output(g, "label", NODE(g, "Gather", labels, choose_classes(job, x)), type,
                     targets > 1 ? LIST(-1, targets) : LIST(-1));
}

static void describe_columns(glia_onnx_builder *g, const char *role, const glia_side *side) {
    char key[80];
    for (const glia_field *field = side->fields; field < side->fields + side->field_count;
         field++) {
        glia_format(key, sizeof key, "%s.%zu", role, field->first_column);
        if (field->name)
            glia_onnx_property(g, key, field->name);
        for (size_t k = 0; k < field->categories.count; k++) {
            glia_format(key, sizeof key, "%s.%zu.%zu", role, field->first_column, k);
            glia_onnx_property(g, key, glia_dictionary_words(&field->categories)[k]);
        }
    }
}

static const char *take_input(glia_onnx_builder *g, const glia_schema *schema) {
    const glia_shape shape =
        schema->shape.rank > 1 ? schema->shape : (glia_shape){1, {schema->inputs.columns}};
    glia_list sizes = {1 + shape.rank, {-1}};
    for (size_t i = 0; i < shape.rank; i++)
        sizes.at[1 + i] = (int64_t)shape.sizes[i];
    const char *x = glia_onnx_input(g, "input", ONNX_TYPE(FLOAT), sizes);
    return shape.rank > 1 ? NODE(g, "Flatten", x) : x;
}

bool glia_export_onnx(const glia_lowered *lowered, glia_writer *out) {
    const glia_schema *schema = &lowered->model->schema;
    glia_onnx_builder g = glia_onnx_begin(out->out.arena, out->error);
    exporter job = {.g = &g, .lowered = lowered, .columns = take_input(&g, schema)};
    encode(&job);
    glia_onnx_rows x = {job.features, false};
    for (size_t i = 0; i < lowered->network_count; i++)
        x = glia_onnx_operate(&g, glia_program_at(&lowered->program, i), x);
    const char *outputs = glia_onnx_flatten(&g, x);
    x = (glia_onnx_rows){outputs, false};
    for (size_t i = lowered->network_count; i < lowered->program.count; i++)
        x = glia_onnx_operate(&g, glia_program_at(&lowered->program, i), x);
    put_answers(&job, x.name);
    if (schema->mirrors)
        put_error(&job, outputs);
    if (glia_model_is_map(lowered->model)) {
        const char *unit =
            glia_onnx_columns(&g, outputs, schema->targets.features, schema->targets.features + 1);
        glia_onnx_output(
            &g, "unit", glia_onnx_reshape(&g, glia_onnx_cast(&g, unit, ONNX_TYPE(INT64)), LIST(-1)),
            ONNX_TYPE(INT64), LIST(-1));
    }
    describe_columns(&g, "input", &schema->inputs);
    describe_columns(&g, "target", &schema->targets);
    return glia_onnx_write(&g, out);
}
