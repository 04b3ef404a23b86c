#include "layers/program.h"

#include "layers/layer.h"

static void *take(glia_program *program, size_t count, size_t size) {
    void *room = program->failed
                     ? NULL
                     : glia_allocate(program->operations.arena, count, size, program->error);
    program->failed = !room;
    return room;
}

glia_floats glia_program_floats(glia_program *program, size_t count) {
    float *values = take(program, count, sizeof *values);
    return (glia_floats){values, values ? count : 0};
}

glia_indices glia_program_indices(glia_program *program, size_t count) {
    uint32_t *values = take(program, count, sizeof *values);
    return (glia_indices){values, values ? count : 0};
}

glia_floats glia_program_tensor(glia_program *program, glia_tensor tensor) {
    const glia_floats copy = glia_program_floats(program, glia_tensor_elements(tensor));
    glia_tensor_read(tensor, program->parameters, copy.values);
    return copy;
}

void glia_program_add(glia_program *program, glia_operation operation) {
    operation.in = program->width;
    operation.out = program->width = operation.out ? operation.out : operation.in;
    operation.label = program->label;
    program->label = NULL;
    program->failed = program->failed || !glia_buffer_append(&program->operations, &operation,
                                                             sizeof operation, program->error);
    program->count += !program->failed;
}

void glia_program_add_curve(glia_program *program, glia_curve curve) {
    glia_program_add(program, (glia_operation){.kind = GLIA_DO_CURVE, .curve = curve});
}

void glia_program_add_activation(glia_program *program, glia_pointwise function) {
    static const glia_curve_kind kinds[] = {[GLIA_ACTIVATION_SIGMOID] = GLIA_CURVE_SIGMOID,
                                            [GLIA_ACTIVATION_TANH] = GLIA_CURVE_TANH,
                                            [GLIA_ACTIVATION_RELU] = GLIA_CURVE_RELU,
                                            [GLIA_ACTIVATION_LEAKY_RELU] = GLIA_CURVE_LEAKY_RELU,
                                            [GLIA_ACTIVATION_BIPOLAR_STEP] = GLIA_CURVE_STEP,
                                            [GLIA_ACTIVATION_BINARY_STEP] = GLIA_CURVE_STEP};
    if (function.activation != GLIA_ACTIVATION_IDENTITY)
        glia_program_add_curve(
            program, (glia_curve){kinds[function.activation], function.slope,
                                  function.activation == GLIA_ACTIVATION_BIPOLAR_STEP ? -1 : 0});
}

void glia_program_add_weighted(glia_program *program, glia_operation_kind kind,
                               const glia_tensor *tensors, size_t out) {
    glia_operation operation = {.kind = kind, .out = out};
    operation.weights = glia_program_tensor(program, tensors[GLIA_WEIGHTS]);
    operation.biases = glia_program_tensor(program, tensors[GLIA_BIASES]);
    glia_program_add(program, operation);
}

void glia_program_add_line(glia_program *program, float factor, float shift) {
    float *both = glia_program_floats(program, 2).values;
    if (!both)
        return;
    both[0] = factor;
    both[1] = shift;
    glia_program_add(
        program,
        (glia_operation){.kind = GLIA_DO_SCALE, .weights = {both, 1}, .biases = {both + 1, 1}});
}

void glia_program_add_complements(glia_program *program) {
    glia_operation both = glia_program_sparse(program, 2 * program->width, 2 * program->width);
    for (size_t k = 0; !program->failed && k < both.out; k++) {
        glia_set_entry(&both, k, k / 2, k, k % 2 ? 1 : -1);
        both.biases.values[k] = k % 2 ? 0 : 1;
    }
    both.is_complement = true;
    glia_program_add(program, both);
}

glia_operation glia_program_sparse(glia_program *program, size_t entries, size_t out) {
    glia_operation operation = {.kind = GLIA_DO_SPARSE, .out = out};
    operation.weights = glia_program_floats(program, entries);
    operation.biases = glia_program_floats(program, out);
    operation.from = glia_program_indices(program, entries);
    operation.to = glia_program_indices(program, entries);
    return operation;
}
