#include "command.h"
#include "print.h"

typedef glia_predictions *predict_function(const glia_model *model, const glia_data *data,
                                           glia_error *error);

/* Decision values bring any probabilities along. Where there are none, asking for them fails. */
static predict_function *choose_call(const invocation *call) {
    const bool is_lacking =
        call->flags[FLAG_PROBABILITIES] && !glia_model_describe(call->model).has_probabilities;
    if (call->flags[FLAG_DECISIONS] && !is_lacking)
        return glia_model_predict_decisions;
    return call->flags[FLAG_PROBABILITIES] ? glia_model_predict_probabilities : glia_model_predict;
}

static bool run(invocation *call) {
    const char *output = call->flags[FLAG_OUTPUT] ? call->flags[FLAG_OUTPUT] : "-";
    const char *const inputs[] = {call->operands[0], call->operands[1], call->flags[FLAG_LABELS]};
    if (!check_destination(call, output, inputs, sizeof inputs / sizeof *inputs) ||
        !load_model_and_data(call))
        return false;
    const double start = seconds_now();
    glia_predictions *predictions = choose_call(call)(call->model, call->data, &call->error);
    const double seconds = seconds_now() - start;
    const bool ok =
        predictions && glia_predictions_save(predictions, call->data, output, &call->error);
    if (ok && !is_standard_output(output)) {
        print_count(stdout, "rows", predictions->rows);
        printf("predict_seconds: %.3f\n", seconds);
    }
    glia_predictions_free(predictions);
    return ok;
}

const command predict_command = {
    .name = "predict",
    .usage = "MODEL DATA [-o FILE] [--probabilities]",
    .summary = "Write a prediction for each row, as CSV.",
    .examples = "  glia predict penguins.glia new.csv --keep id,island\n"
                "  glia predict penguins.glia - --probabilities -o answers.csv < new.csv\n"
                "  glia predict autoencoder.glia new.csv --encode -o codes.csv\n",
    .operand_count = 2,
    .flags = WITH(FLAG_OUTPUT) | WITH(FLAG_PROBABILITIES) | WITH(FLAG_DECISIONS) | WITH(FLAG_KEEP) |
             WITH(FLAG_THRESHOLD) | WITH(FLAG_ENCODE) | WITH(FLAG_DECODE) | WITH(FLAG_THREADS) |
             IMPORTING_FLAGS | READING_FLAGS,
    .run = run};
