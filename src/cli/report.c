#include "command.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* A page may be passed on, so it does not tell where its files lay. */
static const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool run(invocation *call) {
    const char *output = call->flags[FLAG_OUTPUT];
    const char *title = call->flags[FLAG_TITLE];
    const char *const inputs[] = {call->operands[0], call->operands[1], call->flags[FLAG_LABELS]};
    char usual[600];
    unsigned picture = 0;
    if (!output)
        return fail(call, GLIA_ERROR_ARGUMENT, "name the file with -o, as in -o report.html");
    if (!call->flags[FLAG_PICTURE] && strrchr(output, '.') &&
        !strcasecmp(strrchr(output, '.'), ".svg"))
        return fail(call, GLIA_ERROR_ARGUMENT, "a report is HTML; for SVG, name a --picture");
    if (!take_choice(call, FLAG_PICTURE, &picture) || !check_destination(call, output, inputs, 3) ||
        !load_model_and_data(call))
        return false;
    snprintf(usual, sizeof usual, "%.250s on %.250s", file_name(inputs[0]), file_name(inputs[1]));
    return picture ? glia_plot_model(call->model, call->data, (glia_picture)(picture - 1), output,
                                     title, &call->error)
                   : glia_plot_report(call->model, call->data, output, title ? title : usual,
                                      &call->error);
}

const command report_command = {
    .name = "report",
    .usage = "MODEL DATA -o FILE [--picture NAME]",
    .summary = "Write one HTML page with a model's scores and the pictures that fit it, or one "
               "picture\nas SVG.",
    .examples = "  glia report penguins.glia test.csv -o report.html\n"
                "  glia report map.glia customers.csv --picture u-matrix -o map.svg\n",
    .operand_count = 2,
    .flags = WITH(FLAG_OUTPUT) | WITH(FLAG_PICTURE) | WITH(FLAG_TITLE) | WITH(FLAG_THRESHOLD) |
             WITH(FLAG_THREADS) | IMPORTING_FLAGS | READING_FLAGS,
    .run = run};
