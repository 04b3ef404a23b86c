/* Checks that many kinds of model go through. */
#include "support/support.h"

void assert_parameters_near(const glia_model *a, const glia_model *b, double tolerance) {
    for (size_t layer = 0; layer < glia_model_describe(a).layers; layer++) {
        const glia_layer_info info = glia_model_layer(a, layer);
        const float *first = parameters_of(a, layer);
        const float *second = parameters_of(b, layer);
        for (size_t i = 0; i < info.weights + info.biases; i++)
            assert_near(first[i], second[i], tolerance);
    }
}

glia_model *reloaded(const glia_model *model) {
    size_t size;
    const char *bytes = file_of(model, &size);
    return keep_model(glia_model_load_memory(context, bytes, size, &error));
}

typedef struct countdown {
    size_t left;
    glia_progress latest;
} countdown;

static bool count_down(void *user, const glia_progress *progress) {
    countdown *state = user;
    state->latest = *progress;
    return --state->left > 0;
}

glia_progress assert_resumes(glia_fitter *function, const glia_data *data, const char *settings,
                             size_t reports) {
    countdown state = {.left = reports};
    glia_options *options = options_of(text_of("%s checkpoint=run checkpoint-every=0", settings));
    options->progress = count_down;
    options->progress_user = &state;
    const glia_model *broken = keep_model(function(data, options, &error));
    assert_int_equal(glia_model_describe(broken).stop, GLIA_STOP_CALLBACK);
    const glia_model *unbroken = fit(function, data, settings);
    assert_false(same_file(broken, unbroken));
    assert_true(same_file(fit(function, data, "resume=run"), unbroken));
    assert_true(same_file(fit(function, data, text_of("%s resume=run", settings)), unbroken));
    return state.latest;
}

void assert_threads_change_nothing(glia_fitter *function, size_t rows, size_t width, size_t classes,
                                   const char *settings) {
    const glia_model *alone =
        fit(function, blobs(context_with_threads(1), rows, width, classes, 3), settings);
    for (size_t threads = 2; threads <= 5; threads += 3)
        assert_true(same_file(
            alone, fit(function, blobs(context_with_threads(threads), rows, width, classes, 3),
                       settings)));
}
