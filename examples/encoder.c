/* The 8-3-8 encoder (Rumelhart, Hinton and Williams, 1986). Eight patterns, each with one input on,
 * must pass through three sigmoid units, and so these invent a code of about three bits. */
#include <glia.h>

#include <stdio.h>

enum { PATTERNS = 8 };

/* Prints each pattern's code, and returns how many the decoder turns back into their pattern. */
static int show(glia_runner *encoder, glia_runner *decoder, const float *patterns) {
    int right = 0;
    for (size_t on = 0; on < PATTERNS; on++) {
        const float *code = glia_runner_run(encoder, patterns + on * PATTERNS);
        const float *back = glia_runner_run(decoder, code);
        int hits = 0;
        printf("  input %zu -> %.2f %.2f %.2f -> ", on + 1, (double)code[0], (double)code[1],
               (double)code[2]);
        for (size_t j = 0; j < PATTERNS; j++) {
            putchar(back[j] > 0.5F ? '1' : '0');
            hits += (back[j] > 0.5F) == (j == on);
        }
        putchar('\n');
        right += hits == PATTERNS;
    }
    return right;
}

int main(void) {
    float patterns[PATTERNS * PATTERNS] = {0};
    for (size_t on = 0; on < PATTERNS; on++)
        patterns[on * PATTERNS + on] = 1;

    glia_options options = glia_options_default();
    options.textbook = GLIA_YES;
    options.layers = "3";
    options.epochs = 5000;

    glia_error error;
    glia_data *data = glia_data_wrap(NULL, patterns, NULL, PATTERNS, PATTERNS, 0, &error);
    glia_model *whole = data ? glia_fit_autoencoder(data, &options, &error) : NULL;
    glia_model *first = whole ? glia_model_encoder(whole, &error) : NULL;
    glia_model *second = first ? glia_model_decoder(whole, &error) : NULL;
    glia_runner *encoder = second ? glia_runner_new(first, &error) : NULL;
    glia_runner *decoder = encoder ? glia_runner_new(second, &error) : NULL;
    puts(decoder ? "The 8-3-8 encoder:" : error.message);
    const int right = decoder ? show(encoder, decoder, patterns) : 0;

    glia_runner_free(decoder);
    glia_runner_free(encoder);
    glia_model_free(second);
    glia_model_free(first);
    glia_model_free(whole);
    glia_data_free(data);
    return right == PATTERNS ? 0 : 1;
}
