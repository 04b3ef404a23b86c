#include "model/lowering.h"

#include "data/dataset.h"
#include "data/decode.h"
#include "layers/map.h"

static bool lower_encoder(glia_lowered *lowered, glia_arena *arena, glia_error *error) {
    const glia_side *side = &lowered->model->schema.inputs;
    glia_float_scaling *all = glia_allocate(arena, side->columns, sizeof *all, error);
    lowered->scalings = all;
    for (size_t j = 0; all && j < side->columns; j++) {
        const double centre = side->scaling.centre[j];
        const double scale = side->scaling.scale[j];
        const double rest = centre - (double)(float)centre;
        all[j] =
            (glia_float_scaling){(float)centre, fabs(centre * scale) > 4 ? (float)rest : 0,
                                 (float)scale, (float)glia_encoded(side, j, side->scaling.fill[j])};
        if (!isfinite(all[j].centre) || !isfinite(all[j].missing) ||
            (scale != 0 && !isnormal(all[j].scale)))
            return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                             "the values of input %s are past the range of a float, so it cannot "
                             "be exported; train on it in other units",
                             glia_label_column(glia_side_column(side, j).name, j).text);
    }
    return all != NULL;
}

/* As glia_decode_row does for classes. */
static void lower_scores(glia_lowered *lowered) {
    const glia_schema *schema = &lowered->model->schema;
    const glia_side *targets = &schema->targets;
    lowered->tie = targets->off == 0 ? targets->tie : targets->tie / 2;
    if (targets->off != 0)
        glia_program_add_line(&lowered->program, 0.5F, 0.5F);
    if (targets->features < targets->categories)
        glia_program_add_complements(&lowered->program);
    else if (glia_schema_has_probabilities(schema) && !glia_decodes_unchanged(schema))
        glia_program_add(&lowered->program, (glia_operation){.kind = GLIA_DO_SHARES});
}

static void lower_choices(glia_program *program, const glia_side *targets) {
    glia_operation choose = {.kind = GLIA_DO_CHOOSE, .out = targets->columns};
    choose.from = glia_program_indices(program, targets->columns);
    choose.to = glia_program_indices(program, targets->columns);
    for (size_t j = 0; j < choose.to.count; j++) {
        const glia_field *field = glia_side_field(targets, j);
        choose.from.values[j] = (uint32_t)(field->first_feature + j - field->first_column);
        choose.to.values[j] = choose.from.values[j] + (uint32_t)field->categories.count;
    }
    glia_program_add(program, choose);
}

static void lower_units(glia_program *program, const glia_side *targets) {
    glia_operation units = {.kind = GLIA_DO_SCALE};
    bool changes = false;
    units.weights = glia_program_floats(program, targets->columns);
    units.biases = glia_program_floats(program, targets->columns);
    for (size_t j = 0; j < units.biases.count; j++) {
        const bool is_text = glia_side_field(targets, j)->categories.count > 0;
        const double scale = is_text ? 1 : targets->scaling.scale[j];
        units.weights.values[j] = scale != 0 ? (float)(1 / scale) : 0;
        units.biases.values[j] = is_text ? 0 : (float)targets->scaling.centre[j];
        changes |= units.weights.values[j] != 1 || units.biases.values[j] != 0;
    }
    if (changes)
        glia_program_add(program, units);
}

static void lower_decoder(glia_lowered *lowered) {
    const glia_schema *schema = &lowered->model->schema;
    glia_program *program = &lowered->program;
    program->label = "the answers";
    if (glia_model_is_map(lowered->model)) {
        const size_t answers = program->width - 1;
        const glia_operation first = glia_program_sparse(program, answers, answers);
        for (size_t k = 0; !program->failed && k < answers; k++)
            glia_set_entry(&first, k, k, k, 1);
        glia_program_add(program, first);
    }
    if (schema->task == GLIA_TASK_CLASSIFICATION) {
        lower_scores(lowered);
        return;
    }
    if (schema->targets.categories > 0)
        lower_choices(program, &schema->targets);
    lower_units(program, &schema->targets);
}

static bool are_finite(glia_floats floats) {
    bool finite = true;
    for (size_t i = 0; i < floats.count; i++)
        finite &= isfinite(floats.values[i]) != 0;
    return finite;
}

bool glia_model_lower(glia_lowered *lowered, glia_arena *arena, const glia_model *model,
                      glia_error *error) {
    const glia_network *network = &model->network;
    *lowered = (glia_lowered){.model = model,
                              .program = {.operations.arena = arena,
                                          .width = model->schema.inputs.features,
                                          .parameters = network->parameters,
                                          .error = error}};
    glia_program *program = &lowered->program;
    for (size_t i = 0; i < network->layer_count; i++) {
        glia_layer layer = network->layers[i];
        if (i + 1 == network->layer_count && glia_model_decodes_sums(model))
            layer.function.activation = GLIA_ACTIVATION_IDENTITY;
        program->label = network->layers[i].text;
        if (!layer.kind->training_only)
            layer.kind->lower(&layer, program);
    }
    lowered->network_count = program->count;
    lower_decoder(lowered);
    for (size_t i = 0; i < program->count; i++)
        if (!are_finite(glia_program_at(program, i)->weights) ||
            !are_finite(glia_program_at(program, i)->biases))
            return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                             "the model's weights or targets are past the range of a float, so it "
                             "cannot be exported");
    return !program->failed && lower_encoder(lowered, arena, error);
}
