/* Serving: rows of floats in, decoded outputs out. */
#include "model/runner.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "data/decode.h"
#include "data/named_row.h"
#include "layers/map.h"
#include "model/batches.h"

struct glia_runner {
    glia_arena arena;
    const glia_model *model;
    glia_engine engine;
    glia_engine alone; /* A single row takes no lock, so it never sees the pool. */
    glia_binding inputs;
    glia_binding named; /* To `cells`. */
    double *cells;
    glia_pass row;
    float *decoded;
    glia_batches batches; /* Made on first use. */
};

double *glia_runner_cells(glia_runner *runner, glia_error *error) {
    const glia_side *side = &runner->model->schema.inputs;
    if (runner->cells)
        return runner->cells;
    double *cells = glia_allocate(&runner->arena, side->columns, sizeof *cells, error);
    if (!cells || !glia_bind_floats(&runner->named, &runner->arena, side, error))
        return NULL;
    runner->cells = cells;
    for (glia_run *run = runner->named.runs; run < runner->named.runs + runner->named.run_count;
         run++)
        run->cells =
            glia_cells_of(runner->cells + run->first_column, GLIA_TYPE_DOUBLE, run->cells.columns);
    return cells;
}

glia_runner *glia_runner_new(const glia_model *model, glia_error *error) {
    glia_runner *runner = GLIA_GIVEN(model, error)
                              ? glia_new_object(model->arena.context, sizeof *runner, error)
                              : NULL;
    if (!runner)
        return NULL;
    glia_arena *arena = &runner->arena;
    runner->model = model;
    runner->decoded =
        glia_allocate(arena, glia_schema_outputs(&model->schema), sizeof(float), error);
    if (!runner->decoded || !glia_engine_start(&runner->engine, arena, error) ||
        !glia_bind_floats(&runner->inputs, arena, &model->schema.inputs, error) ||
        (model->schema.inputs.names.count > 0 && !glia_runner_cells(runner, error)) ||
        !glia_pass_new(&runner->row, arena, &runner->alone, &model->network, 1, GLIA_PASS_PREDICTS,
                       error)) {
        glia_runner_free(runner);
        return NULL;
    }
    runner->alone.kernels = runner->engine.kernels;
    return runner;
}

void glia_runner_free(glia_runner *runner) {
    if (!runner)
        return;
    glia_engine_stop(&runner->engine);
    glia_arena_free(&runner->arena);
}

/* Without `inputs` it takes the runner's cells. */
static inline void take_row(glia_runner *runner, const float *inputs) {
    glia_encode(&runner->alone, inputs ? &runner->inputs : &runner->named,
                &(glia_rows){.floats = inputs}, &runner->row.input);
}

static const float *run_network(glia_runner *runner, const float *inputs) {
    take_row(runner, inputs);
    return glia_pass_forward(&runner->row, 1, glia_model_decodes_sums(runner->model), NULL)->data;
}

const float *glia_runner_run(glia_runner *runner, const float *inputs) {
    const glia_float_mode callers = glia_float_mode_enter();
    const float *outputs = run_network(runner, inputs);
    if (!glia_decodes_unchanged(&runner->model->schema)) {
        glia_decode_row(&runner->model->schema, outputs, runner->decoded);
        outputs = runner->decoded;
    }
    glia_float_mode_set(callers);
    return outputs;
}

const char *glia_runner_classify(glia_runner *runner, const float *inputs) {
    const glia_side *targets = &runner->model->schema.targets;
    if (runner->model->schema.task != GLIA_TASK_CLASSIFICATION)
        return NULL;
    const glia_float_mode callers = glia_float_mode_enter();
    const size_t index = glia_decode_class(targets, targets->fields, run_network(runner, inputs));
    glia_float_mode_set(callers);
    return glia_dictionary_words(&targets->fields->categories)[index];
}

bool glia_runner_answer(glia_runner *runner, const glia_named_value *values, size_t count,
                        glia_answer *answer, glia_error *error) {
    if (!GLIA_GIVEN(runner, error) || !GLIA_GIVEN(values, error) || !GLIA_GIVEN(answer, error))
        return false;
    const glia_schema *schema = &runner->model->schema;
    const glia_field *target = schema->targets.fields;
    *answer = (glia_answer){.value = NAN, .probability = NAN, .outputs = runner->decoded};
    if (!glia_read_named_row(schema, values, count, runner->cells, answer, error))
        return false;
    const glia_float_mode callers = glia_float_mode_enter();
    const float *outputs = run_network(runner, NULL);
    glia_decode_row(schema, outputs, runner->decoded);
    if (schema->task == GLIA_TASK_CLASSIFICATION) {
        const size_t index = glia_decode_class(&schema->targets, target, outputs);
        answer->label = glia_dictionary_words(&target->categories)[index];
        answer->probability =
            glia_schema_has_probabilities(schema) ? (double)runner->decoded[index] : (double)NAN;
    } else if (!schema->mirrors && !target->categories.count) {
        answer->value = glia_decode_number(&schema->targets, target, outputs, 0);
    }
    glia_float_mode_set(callers);
    return isfinite(runner->decoded[0]) ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "the row has a value so far from the training data that there is no answer");
}

double glia_runner_reconstruction_error(glia_runner *runner, const float *inputs) {
    if (!runner->model->schema.mirrors)
        return NAN;
    const glia_float_mode callers = glia_float_mode_enter();
    const double result =
        glia_reconstruction_error(&runner->inputs, inputs, 0, run_network(runner, inputs));
    glia_float_mode_set(callers);
    return result;
}

const float *glia_runner_decide(glia_runner *runner, const float *inputs) {
    if (glia_model_decision_count(runner->model) == 0)
        return NULL;
    const glia_float_mode callers = glia_float_mode_enter();
    take_row(runner, inputs);
    const float *values = glia_pass_decide(&runner->row, 1)->data;
    glia_float_mode_set(callers);
    return values;
}

const float *glia_runner_run_cells(glia_runner *runner) {
    return glia_runner_run(runner, NULL);
}

const float *glia_runner_decide_cells(glia_runner *runner) {
    return glia_runner_decide(runner, NULL);
}

glia_place glia_runner_place(glia_runner *runner, const float *inputs) {
    const glia_network *network = &runner->model->network;
    if (!glia_model_is_map(runner->model))
        return (glia_place){0};
    const glia_float_mode callers = glia_float_mode_enter();
    const glia_place place =
        glia_map_place(network->layers, network->parameters, run_network(runner, inputs));
    glia_float_mode_set(callers);
    return place;
}

typedef struct destination {
    const glia_schema *schema;
    float *rows;
} destination;

static void decode_batch(void *user, size_t first, glia_matrix outputs) {
    const destination *to = user;
    const size_t width = glia_schema_outputs(to->schema);
    for (size_t row = 0; row < outputs.rows; row++)
        glia_decode_row(to->schema, glia_matrix_row(outputs, row),
                        to->rows + (first + row) * width);
}

bool glia_runner_run_batch(glia_runner *runner, const float *inputs, size_t rows, float *outputs,
                           glia_error *error) {
    if (!GLIA_GIVEN(runner, error) || !GLIA_GIVEN(inputs, error) || !GLIA_GIVEN(outputs, error))
        return false;
    if (!runner->batches.passes && !glia_batches_new(&runner->batches, &runner->arena,
                                                     &runner->engine, runner->model, NULL, error))
        return false;
    destination to = {.schema = &runner->model->schema};
    to.rows = outputs;
    const glia_float_mode callers = glia_float_mode_enter();
    glia_batches_run(&runner->batches, &runner->inputs, inputs, rows, decode_batch, &to);
    glia_float_mode_set(callers);
    return true;
}
