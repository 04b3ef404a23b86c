/* The exported header, which is also the model's manual. */
#include "exchange/c_export.h"

typedef struct header {
    const glia_c_export *job;
    glia_writer *out;
    glia_c_word capitals;
    glia_dictionary names;
} header;

static void say(const header *at, const char *text) {
    glia_c_fill_in(at->out, text, at->job->prefix);
}

static void list_columns(const header *at, const char *title, const glia_side *side) {
    glia_put_format(at->out, " *\n * %s:\n", title);
    for (const glia_field *field = side->fields; field < side->fields + side->field_count;
         field++) {
        glia_put_format(at->out, " *   %zu", field->first_column);
        if (field->columns > 1)
            glia_put_format(at->out, " to %zu", field->first_column + field->columns - 1);
        glia_put_format(at->out, "  ");
        if (field->name) {
            glia_c_quote(at->out, field->name);
            glia_put_format(at->out, ": ");
        }
        if (field->categories.count > 0)
            glia_put_format(at->out, "one of %zu values\n", field->categories.count);
        else
            glia_put_format(at->out, "%s\n",
                            field->is_date       ? "days since 1970-01-01"
                            : field->columns > 1 ? "numbers"
                                                 : "a number");
    }
}

static void describe(const header *at, size_t work) {
    const glia_model *model = at->job->lowered->model;
    const glia_schema *schema = &model->schema;
    const size_t held = schema->task == GLIA_TASK_CLASSIFICATION ? glia_schema_outputs(schema) : 0;
    glia_put_format(at->out, GLIA_C_BANNER " " GLIA_VERSION ", from a model of the kind ");
    glia_c_quote(at->out, model->kind);
    glia_put_format(at->out, ".\n");
    list_columns(at, "Inputs, in their own units, with NAN for one that is missing",
                 &schema->inputs);
    if (schema->shape.rank > 1)
        glia_put_format(at->out, " *   They are an array of %s, row by row.\n",
                        glia_spell_shape(schema->shape).text);
    if (schema->task < GLIA_TASK_CLUSTERING && !schema->mirrors)
        list_columns(at, "Targets", &schema->targets);
    glia_put_format(
        at->out,
        " *\n * Flash: %zu bytes of constants, and 1 to 5 KB of code with that of libm.\n"
        " * Stack: %zu bytes of arrays, and about 300 more. It needs no other memory, so any\n"
        " * number of threads may call it at once. */\n",
        at->job->constant_bytes, 4 * (work + held));
}

static void put_positions(header *at, const glia_side *side) {
    if (side->names.count == 0)
        return;
    say(at, "/* Places in `inputs`. */\nenum @_input {\n");
    for (const glia_field *field = side->fields; field < side->fields + side->field_count; field++)
        if (field->name)
            glia_put_format(at->out, "    %s = %zu,\n",
                            glia_c_new_name(at->out, &at->names, "%s_INPUT_%s", at->capitals.text,
                                            glia_c_word_of(glia_span_of(field->name), true).text),
                            field->first_column);
    say(at, "};\n\n");
}

/* "_IS_" keeps a name such as M_PI_2 from meeting a macro of the C library. */
static void put_values(header *at, const glia_field *field, const char *stem) {
    const glia_c_word column = glia_c_word_of(glia_span_of(stem), true);
    glia_c_word tag = column;
    for (char *c = tag.text; *c; c++)
        *c = glia_lower(*c);
    glia_put_format(at->out, "enum %s {\n",
                    glia_c_new_name(at->out, &at->names, "%s_%s", at->job->prefix, tag.text));
    for (size_t k = 0; k < field->categories.count; k++) {
        const char *value = glia_dictionary_words(&field->categories)[k];
        const bool is_negative = field->numbered && value[0] == '-';
        glia_put_format(at->out, "    %s, /* ",
                        glia_c_new_name(at->out, &at->names, "%s_%s%sIS_%s%s", at->capitals.text,
                                        column.text, column.text[0] ? "_" : "",
                                        is_negative ? "MINUS_" : "",
                                        glia_c_word_of(glia_span_of(value), true).text));
        glia_c_quote(at->out, value);
        glia_put_format(at->out, " */\n");
    }
    say(at, "};\n\n");
}

static void put_enums(header *at) {
    const glia_schema *schema = &at->job->lowered->model->schema;
    const glia_side *const sides[] = {&schema->inputs, &schema->targets};
    (void)glia_c_new_name(at->out, &at->names, "%s_input", at->job->prefix);
    put_positions(at, &schema->inputs);
    for (size_t i = 0; i < (schema->mirrors ? 1 : 2); i++)
        for (const glia_field *field = sides[i]->fields;
             field < sides[i]->fields + sides[i]->field_count; field++)
            if (field->categories.count > 0)
                put_values(at, field, field->name ? field->name : i ? "class" : "value");
}

static void put_declarations(const header *at) {
    static const char *const outputs[] = {
        [GLIA_TASK_CLASSIFICATION] = "a score for each class",
        [GLIA_TASK_REGRESSION] = "each target, in its own units",
        [GLIA_TASK_RECONSTRUCTION] = "the row as the model rebuilds it",
        [GLIA_TASK_CLUSTERING] = "the row's cluster, or without clusters its unit",
        [GLIA_TASK_ONE_CLASS] = "1 for a row like the training rows, and -1 for an outlier"};
    const glia_model *model = at->job->lowered->model;
    glia_put_format(at->out, "/* Stores %s. */\n",
                    glia_schema_has_probabilities(&model->schema) ? "the probability of each class"
                                                                  : outputs[model->schema.task]);
    say(at, "void @_run(const float inputs[$_INPUTS], float outputs[$_OUTPUTS]);\n\n"
            "/* The same with your scratch memory, where the stack is too small. */\n"
            "void @_run_in(const float inputs[$_INPUTS], float outputs[$_OUTPUTS], float "
            "work[$_WORK]);\n");
    if (model->schema.task == GLIA_TASK_CLASSIFICATION)
        say(at, "\n/* The class of the first target, which is a place in `outputs` and in the "
                "labels. */\n"
                "int @_classify(const float inputs[$_INPUTS]);\n"
                "extern const char *const @_labels[$_OUTPUTS];\n");
    if (model->schema.mirrors)
        say(at,
            "\n/* The mean squared error of rebuilding the row, which is large for an anomaly. */\n"
            "float @_error(const float inputs[$_INPUTS]);\n");
    if (glia_model_is_map(model))
        say(at, "\n/* The nearest unit of the map, counted row by row. */\n"
                "long @_unit(const float inputs[$_INPUTS]);\n");
}

void glia_c_write_header(const glia_c_export *job, glia_writer *out) {
    const glia_schema *schema = &job->lowered->model->schema;
    const size_t work = job->room[0] + job->room[1] + job->room[2];
    header at = {job, out, glia_c_word_of(glia_span_of(job->prefix), true),
                 glia_dictionary_in(out->out.arena)};
    describe(&at, work);
    say(&at,
        "#ifndef $_MODEL_H\n#define $_MODEL_H\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    glia_put_format(out, "#define %s_INPUTS %zu\n#define %s_OUTPUTS %zu\n#define %s_WORK %zu\n\n",
                    at.capitals.text, schema->inputs.columns, at.capitals.text,
                    glia_schema_outputs(schema), at.capitals.text, work);
    put_enums(&at);
    put_declarations(&at);
    say(&at, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}
