/* A self-organising map (Kohonen, 1982), written "som:GRID:TOPOLOGY:flat|torus:ANSWERS:ACTIVATION".
 * The weights are the codebook, a column for each unit. A row gets the answers of its nearest unit,
 * which are to be read as the outputs of that activation are. It learns by its own rules, and not
 * by a gradient. */
#include "layers/map.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"
#include "layers/activation.h"
#include "tensor/distance.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    glia_grid *grid = &layer->setting.grid;
    uint64_t answers = 0;
    if (fields->count != 5 || !fields->is_output || !glia_parse_count(fields->at[3], &answers) ||
        answers - 1 >= GLIA_MAX_COLUMNS)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a map is a model of its own; use --model som");
    grid->is_hexagonal = glia_span_is(fields->at[1], "hexagonal");
    grid->is_torus = glia_span_is(fields->at[2], "torus");
    if (!glia_grid_parse(grid, fields->at[0], error))
        return false;
    glia_format(layer->text, sizeof layer->text, "som:%zux%zu:%s:%s:%zu", grid->width, grid->height,
                grid->is_hexagonal ? "hexagonal" : "rectangular", grid->is_torus ? "torus" : "flat",
                (size_t)answers);
    const size_t units = glia_grid_units(grid);
    layer->out = (glia_shape){1, {(size_t)answers + GLIA_MAP_EXTRAS}};
    layer->tensors[GLIA_WEIGHTS] = (glia_tensor){0, glia_shape_size(layer->in), units};
    layer->tensors[GLIA_FACTS] = (glia_tensor){0, GLIA_MAP_ANSWERS + (size_t)answers, units};
    layer->scratch = glia_search_notes(glia_shape_size(layer->in), units);
    layer->workspace = glia_round_up(units, GLIA_PANEL);
    return glia_activation_plan(layer, fields, 4, error);
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_tensor table = layer->tensors[GLIA_FACTS];
    const glia_centres centres = {layer->tensors[GLIA_WEIGHTS], pass->parameters, table.columns,
                                  pass->workspace};
    const size_t answers = glia_map_answers(layer);
    if (pass->in.rows > 1)
        glia_centres_measure(&centres, pass->engine);
    glia_find_nearest(&centres, pass->engine->kernels, &pass->in, &pass->scratch, true);
    for (size_t row = 0; row < pass->in.rows; row++) {
        const float *note = glia_matrix_row(pass->scratch, row);
        float *out = glia_matrix_row(pass->out, row);
        for (size_t k = 0; k < answers; k++)
            out[k] = pass->parameters[glia_tensor_index(table, GLIA_MAP_ANSWERS + k,
                                                        (size_t)note[GLIA_NOTE_FIRST])];
        out[answers + GLIA_MAP_WINNER] = note[GLIA_NOTE_FIRST];
        out[answers + GLIA_MAP_SECOND] = note[GLIA_NOTE_SECOND];
        out[answers + GLIA_MAP_DISTANCE] = sqrtf(note[GLIA_NOTE_DISTANCE]);
    }
}

glia_place glia_map_place(const glia_layer *layer, const float *parameters, const float *outputs) {
    const float *extras = outputs + glia_map_answers(layer);
    const size_t unit = (size_t)extras[GLIA_MAP_WINNER];
    const size_t width = layer->setting.grid.width;
    return (glia_place){unit,
                        unit % width,
                        unit / width,
                        (size_t)extras[GLIA_MAP_SECOND],
                        glia_map_count(layer, parameters, GLIA_MAP_CLUSTER, unit),
                        (double)extras[GLIA_MAP_DISTANCE]};
}

size_t glia_map_count(const glia_layer *layer, const float *parameters, size_t row, size_t unit) {
    const glia_tensor table = layer->tensors[GLIA_FACTS];
    const float most = row == GLIA_MAP_CLUSTER ? (float)(table.columns - 1) : (float)GLIA_MAX_ROWS;
    return (size_t)fminf(fmaxf(parameters[glia_tensor_index(table, row, unit)], 0), most);
}

bool glia_map_has_clusters(const glia_layer *layer, const float *parameters) {
    bool found = false;
    for (size_t unit = 0; unit < layer->tensors[GLIA_FACTS].columns; unit++)
        found |= glia_map_count(layer, parameters, GLIA_MAP_CLUSTER, unit) > 0;
    return found;
}

static void lower(const glia_layer *layer, glia_program *program) {
    const glia_tensor table = layer->tensors[GLIA_FACTS];
    const size_t answers = glia_map_answers(layer);
    glia_operation nearest = {.kind = GLIA_DO_LOOK_UP, .out = answers + 1};
    nearest.weights = glia_program_floats(program, glia_times(table.columns, answers));
    for (size_t i = 0; i < nearest.weights.count; i++)
        nearest.weights.values[i] =
            program
                ->parameters[glia_tensor_index(table, GLIA_MAP_ANSWERS + i % answers, i / answers)];
    glia_program_add_weighted(program, GLIA_DO_DISTANCES, layer->tensors, table.columns);
    glia_program_add(program, nearest);
}

const glia_layer_kind glia_map_layer = {.name = "som",
                                        .examples = glia_no_examples,
                                        .has_centres = true,
                                        .comes_first = true,
                                        .plan = plan,
                                        .forward = forward,
                                        .lower = lower};
