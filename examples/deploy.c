/* Trains a network that is small enough for a microcontroller, and writes it as fruit.c and
 * fruit.h, which need nothing of glia. */
#include <glia.h>

#include <stdio.h>

int main(int argc, char **argv) {
    glia_options options = glia_options_default();
    options.layers = "32,16";

    glia_error error;
    glia_data *data =
        glia_data_read(NULL, argc > 1 ? argv[1] : "examples/data/fruit-train.csv", NULL, &error);
    glia_model *model = data ? glia_fit_mlp(data, &options, &error) : NULL;
    const bool ok = model && glia_model_export(model, "fruit.c", NULL, &error) &&
                    glia_model_save(model, "fruit.glia", &error);
    puts(ok ? "Wrote fruit.c, fruit.h and fruit.glia." : error.message);
    glia_model_free(model);
    glia_data_free(data);
    return ok ? 0 : 1;
}
