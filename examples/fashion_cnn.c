/* A convolutional network for Fashion-MNIST, from Debian's dataset-fashion-mnist:
 *
 *     fashion_cnn /usr/share/datasets/fashion-mnist
 *
 * Without the folder it runs a shortened form, on made-up images of bars in three directions. */
#include <glia.h>
#include <stdio.h>

enum { SIDE = 28, MADE_UP = 400 };

static glia_data *read_set(const char *folder, const char *name, glia_error *error) {
    char images[4096];
    char labels[4096];
    snprintf(images, sizeof images, "%s/%s-images-idx3-ubyte.gz", folder, name);
    snprintf(labels, sizeof labels, "%s/%s-labels-idx1-ubyte.gz", folder, name);
    glia_read_options options = glia_read_options_default();
    options.labels = labels;
    return glia_data_read(NULL, images, &options, error);
}

/* The data borrows the arrays, so they are static. Each of the two sets has its bars in other
 * places.
 */
static glia_data *make_set(size_t set, glia_error *error) {
    static uint8_t pixels[2][MADE_UP][SIDE][SIDE];
    static uint8_t labels[2][MADE_UP];
    for (size_t row = 0; row < MADE_UP; row++) {
        const size_t place = (2 * row + set) * 149 % 400;
        const size_t direction = labels[set][row] = (uint8_t)(row % 3);
        for (size_t i = 0; i < 8; i++)
            pixels[set][row][place / 20 + (direction > 0 ? i : 0)]
                  [place % 20 + (direction < 2 ? i : 0)] = 255;
    }
    const glia_array arrays[] = {
        {.values = pixels[set],
         .type = GLIA_TYPE_UINT8,
         .columns = (size_t)SIDE * SIDE,
         .shape = {2, {SIDE, SIDE}}},
        {.values = labels[set], .type = GLIA_TYPE_UINT8, .columns = 1, .is_target = true}};
    return glia_data_from_arrays(NULL, arrays, 2, MADE_UP, error);
}

static bool show(void *user, const glia_progress *progress) {
    if (progress->epoch_finished)
        fprintf(user, "epoch %zu of %zu: loss %.4f\n", progress->epoch, progress->epochs,
                progress->loss);
    return true;
}

int main(int argc, char **argv) {
    const char *folder = argc > 1 ? argv[1] : NULL;
    glia_options options = glia_options_default();
    options.layers = "conv:32:3,maxpool:2,conv:64:3,maxpool:2,dropout:0.3,256,dropout:0.3";
    options.batch = 64;
    options.epochs = folder ? 11 : 3;
    options.progress = show;
    options.progress_user = stdout;

    glia_error error;
    glia_data *train = folder ? read_set(folder, "train", &error) : make_set(0, &error);
    glia_data *test = !train   ? NULL
                      : folder ? read_set(folder, "t10k", &error)
                               : make_set(1, &error);
    glia_model *model = test ? glia_fit_cnn(train, &options, &error) : NULL;
    glia_scores *scores = model ? glia_model_evaluate(model, test, &error) : NULL;
    if (scores)
        printf("test accuracy: %.4f\n", scores->accuracy);
    else
        puts(error.message);
    const bool ok = scores && scores->accuracy >= 0.925;
    glia_scores_free(scores);
    glia_model_free(model);
    glia_data_free(test);
    glia_data_free(train);
    return !ok;
}
