#include "command.h"

static bool run(invocation *call) {
    const char *output = call->flags[FLAG_OUTPUT];
    const char *const inputs[] = {call->operands[0]};
    if (!output)
        return fail(call, GLIA_ERROR_ARGUMENT, "name a .c, .onnx or .glia file with -o");
    return check_destination(call, output, inputs, 1) && load_model(call, call->operands[0]) &&
           glia_model_export(call->model, output, call->flags[FLAG_PREFIX], &call->error);
}

const command convert_command = {
    .name = "convert",
    .usage = "MODEL -o FILE [--prefix NAME]",
    .summary =
        "Write a model of glia, ONNX, FANN or LIBSVM as standalone C, as ONNX, or for glia.\nThe "
        "ending of FILE chooses: .c, with a .h beside it, .onnx or .glia.",
    .examples = "  glia convert fruit.glia -o fruit.c\n"
                "  glia convert fruit.glia -o fruit.onnx\n"
                "  glia convert digits.onnx --task classification --divide-by 255 -o digits.glia\n",
    .operand_count = 1,
    .flags = WITH(FLAG_OUTPUT) | WITH(FLAG_PREFIX) | WITH(FLAG_THRESHOLD) | WITH(FLAG_ENCODE) |
             WITH(FLAG_DECODE) | IMPORTING_FLAGS,
    .run = run};
