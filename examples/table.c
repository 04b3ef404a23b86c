/* From a CSV file with text columns and missing cells to an answer for one new row.
 * Usage: table TRAINING.csv TEST.csv, with the files in examples/data. */
#include <glia.h>

#include <stdio.h>

static bool score(const glia_model *model, const char *path, glia_error *error) {
    glia_read_options reading = glia_read_options_default();
    reading.schema = glia_model_schema(model);
    glia_data *test = glia_data_read(NULL, path, &reading, error);
    glia_scores *scores = test ? glia_model_evaluate(model, test, error) : NULL;
    const bool ok = scores != NULL;
    if (ok)
        printf("Accuracy on %zu unseen rows: %.3f\n", scores->rows, scores->accuracy);
    glia_scores_free(scores);
    glia_data_free(test);
    return ok;
}

static bool serve(const glia_model *model, glia_error *error) {
    glia_runner *runner = glia_runner_new(model, error);
    if (!runner)
        return false;
    /* weight_g, width_mm, colour, skin; the width is not known. */
    const float fruit[] = {105, NAN, glia_model_category(model, 2, "yellow"),
                           glia_model_category(model, 3, "dimpled")};
    printf("A yellow, dimpled fruit of 105 g: %s\n", glia_runner_classify(runner, fruit));
    glia_runner_free(runner);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: table TRAINING.csv TEST.csv\n", stderr);
        return 2;
    }
    glia_options options = glia_options_default();
    options.target = "fruit";

    glia_error error;
    glia_data *data = glia_data_read(NULL, argv[1], NULL, &error);
    glia_model *model = data ? glia_fit_mlp(data, &options, &error) : NULL;
    const bool ok = model && score(model, argv[2], &error) && serve(model, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    glia_model_free(model);
    glia_data_free(data);
    return ok ? 0 : 1;
}
