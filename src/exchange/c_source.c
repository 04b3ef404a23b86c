/* The exported C file: its encoder, its public functions, and the order of its parts. */
#include "exchange/c_export.h"

/* Images share their scaling, or have one for each channel. */
static size_t period_of(const glia_float_scaling *scalings, size_t count) {
    for (size_t period = 1; period <= 4 && period < count; period++)
        if (!memcmp((const char *)scalings, (const char *)(scalings + period),
                    (count - period) * sizeof *scalings))
            return period;
    return count;
}

static void put_numbers(glia_c_export *job, const glia_field *field) {
    const glia_float_scaling *own = job->lowered->scalings + field->first_column;
    glia_writer *out = &job->code;
    job->needs.routines[GLIA_C_NUMBER] = true;
    if (field->columns == 1) {
        glia_put_format(out, "    x[%zu] = number(inputs[%zu], %s, %s, %s, %s);",
                        field->first_feature, field->first_column, glia_c_float(own->centre).text,
                        glia_c_float(own->rest).text, glia_c_float(own->scale).text,
                        glia_c_float(own->missing).text);
        return;
    }
    const size_t period = period_of(own, field->columns);
    glia_put_format(&job->constants, "static const float scaling%zu[%zu][4] = {",
                    field->first_column, period);
    for (size_t j = 0; j < period; j++)
        glia_put_format(&job->constants, "\n    {%s, %s, %s, %s}%s",
                        glia_c_float(own[j].centre).text, glia_c_float(own[j].rest).text,
                        glia_c_float(own[j].scale).text, glia_c_float(own[j].missing).text,
                        j + 1 < period ? "," : "};\n\n");
    job->constant_bytes += period * sizeof *own;
    glia_put_format(out,
                    "    for (long i = 0; i < %zu; i++) {\n"
                    "        const float *s = scaling%zu[i %% %zu];\n"
                    "        x[%zu + i] = number(inputs[%zu + i], s[0], s[1], s[2], s[3]);\n    }",
                    field->columns, field->first_column, period, field->first_feature,
                    field->first_column);
}

static void put_encoder(glia_c_export *job) {
    const glia_side *side = &job->lowered->model->schema.inputs;
    glia_writer *out = &job->code;
    glia_put_format(out, "static void encode(const float *inputs, float *x) {\n");
    for (const glia_field *field = side->fields; field < side->fields + side->field_count;
         field++) {
        job->needs.routines[GLIA_C_CATEGORY] |= field->categories.count > 0;
        if (field->categories.count > 0)
            glia_put_format(out, "    category(inputs[%zu], x + %zu, %zu);", field->first_column,
                            field->first_feature, field->features);
        else
            put_numbers(job, field);
        if (field->name) {
            glia_put_format(out, " /* ");
            glia_c_quote(out, field->name);
            glia_put_format(out, " */");
        }
        glia_put_format(out, "\n");
    }
    glia_put_format(out, "}\n\n");
    job->room[0] = side->features;
}

static void say(glia_c_export *job, const char *text) {
    glia_c_fill_in(&job->code, text, job->prefix);
}

static void put_error(glia_c_export *job) {
    const glia_side *side = &job->lowered->model->schema.inputs;
    const char *given = job->current ? "A" : "B";
    const char *made = job->current ? "B" : "A";
    job->needs.routines[GLIA_C_MISSES] = true;
    job->room[!job->current] = glia_max(job->room[!job->current], side->features);
    say(job, "float @_error(const float inputs[$_INPUTS]) {\n"
             "    float work[$_WORK], totals[2] = {0.0f, 0.0f};\n    forward(inputs, work);\n");
    glia_put_format(&job->code, "    encode(inputs, %s);\n", given);
    for (const glia_field *field = side->fields; field < side->fields + side->field_count;
         field++) {
        const char *step = field->columns > 1 ? " + i" : "";
        if (field->columns > 1)
            glia_put_format(&job->code, "    for (long i = 0; i < %zu; i++)\n    ", field->columns);
        glia_put_format(&job->code,
                        "    add_misses(inputs[%zu%s], %s + %zu%s, %s + %zu%s, %zu, totals);\n",
                        field->first_column, step, given, field->first_feature, step, made,
                        field->first_feature, step, field->features / field->columns);
    }
    say(job, "    return totals[1] > 0.0f ? totals[0] / totals[1] : NAN;\n}\n\n");
}

static void put_classes(glia_c_export *job) {
    const glia_side *targets = &job->lowered->model->schema.targets;
    say(job, "\nconst char *const @_labels[$_OUTPUTS] = {");
    for (const glia_field *field = targets->fields; field < targets->fields + targets->field_count;
         field++) {
        for (size_t k = 0; k < field->categories.count; k++) {
            const char *label = glia_dictionary_words(&field->categories)[k];
            say(job, "\n    ");
            glia_c_quote(&job->code, label);
            say(job, ",");
            job->constant_bytes += strlen(label) + 5;
        }
    }
    say(job, "\n};\n\nint @_classify(const float inputs[$_INPUTS]) {\n"
             "    float outputs[$_OUTPUTS];\n    @_run(inputs, outputs);\n");
    job->needs.routines[GLIA_C_LARGEST] |= targets->threshold == 0;
    if (targets->threshold > 0)
        glia_put_format(&job->code, "    return outputs[1] > %s;\n}\n",
                        glia_c_float((float)targets->threshold).text);
    else
        glia_put_format(&job->code, "    return largest(outputs, %zu, %s);\n}\n",
                        targets->fields->categories.count,
                        glia_c_float(targets->fields->features > 1 ? job->lowered->tie : 0).text);
}

static void put_functions(glia_c_export *job) {
    const glia_lowered *lowered = job->lowered;
    const glia_schema *schema = &lowered->model->schema;
    put_encoder(job);
    say(job, "static void forward(const float *inputs, float *work) {\n    encode(inputs, A);\n");
    glia_c_put_steps(job, 0, lowered->network_count);
    say(job, "}\n\n");
    if (schema->mirrors)
        put_error(job);
    if (glia_model_is_map(lowered->model)) {
        say(job, "long @_unit(const float inputs[$_INPUTS]) {\n    float work[$_WORK];\n    "
                 "forward(inputs, work);\n");
        glia_put_format(&job->code, "    return (long)%s[%zu];\n}\n\n", job->current ? "B" : "A",
                        schema->targets.features);
    }
    say(job, "void @_run_in(const float inputs[$_INPUTS], float outputs[$_OUTPUTS], float "
             "work[$_WORK]) {\n"
             "    forward(inputs, work);\n");
    glia_c_put_steps(job, lowered->network_count, lowered->program.count);
    say(job, "    for (long i = 0; i < $_OUTPUTS; i++)\n");
    say(job, job->current ? "        outputs[i] = B[i];\n" : "        outputs[i] = A[i];\n");
    say(job, "}\n\nvoid @_run(const float inputs[$_INPUTS], float outputs[$_OUTPUTS]) {\n"
             "    float work[$_WORK];\n    @_run_in(inputs, outputs, work);\n}\n");
    if (schema->task == GLIA_TASK_CLASSIFICATION)
        put_classes(job);
}

void glia_c_write_source(glia_c_export *job, glia_writer *out) {
    put_functions(job);
    glia_put_format(out,
                    GLIA_C_BANNER
                    " " GLIA_VERSION ". Its header tells how to call it. */\n"
                    "#include \"%s\"\n\n#include <math.h>\n\n"
                    "/* Two rows of scratch memory, which the layers take turns at. */\n"
                    "#define A work\n#define B (work + %zu)\n",
                    job->header_name, job->room[0]);
    if (job->room[2] > 0)
        glia_put_format(out, "#define SPARE (work + %zu)\n", job->room[0] + job->room[1]);
    const bool *calls = job->needs.routines;
    const bool has_places =
        calls[GLIA_C_GROUPS] || calls[GLIA_C_SPARSE] || calls[GLIA_C_BINS] || calls[GLIA_C_CHOOSE];
    glia_put_format(out, "\n%s", has_places ? "typedef unsigned long place;\n\n" : "");
    glia_c_put_routines(out, job->needs);
    out->failed |= job->constants.failed || job->code.failed;
    glia_put_bytes(out, job->constants.out.bytes, job->constants.out.size);
    glia_put_bytes(out, job->code.out.bytes, job->code.out.size);
}
