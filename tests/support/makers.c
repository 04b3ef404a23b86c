/* Making the files, data and models that tests work on. */
#include "support/support.h"

void *zeroed(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    keep(block, free);
    return block;
}

float *random_floats(size_t count, double low, double high) {
    float *values = zeroed(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)uniform(low, high);
    return values;
}

const char *text_of(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_ok(length >= 0);
    keep(text, free);
    return text;
}

const char *write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_ok(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *path, const char *text) {
    return write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        STOP("cannot read %s", path);
    const size_t length = (size_t)ftell(file);
    char *bytes = zeroed(length + 1, 1);
    rewind(file);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

#define KEEPER(name)                                                                               \
    static void release_##name(void *object) {                                                     \
        glia_##name##_free(object);                                                                \
    }                                                                                              \
    glia_##name *keep_##name(glia_##name *object) {                                                \
        keep(object, release_##name);                                                              \
        return object;                                                                             \
    }

KEEPER(data)
KEEPER(model)
KEEPER(runner)
KEEPER(trainer)
KEEPER(predictions)
KEEPER(scores)
KEEPER(coefficients)
KEEPER(codebook)
KEEPER(map)

glia_options *options_of(const char *settings) {
    glia_options *options = zeroed(1, sizeof *options);
    char *rest = strdup(settings);
    keep(rest, free);
    *options = glia_options_default();
    for (char *value; (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        assert_ok(!name[0] || glia_options_set(options, name, value, &error));
    }
    return options;
}

glia_data *csv(const char *text) {
    return keep_data(glia_data_read(context, write_text("table.csv", text), NULL, &error));
}

glia_data *csv_for(const glia_model *model, const char *text) {
    glia_read_options options = glia_read_options_default();
    options.schema = glia_model_schema(model);
    return keep_data(glia_data_read(context, write_text("table.csv", text), &options, &error));
}

glia_data *wrap(const float *inputs, const float *targets, size_t rows, size_t input_count,
                size_t target_count) {
    return keep_data(
        glia_data_wrap(context, inputs, targets, rows, input_count, target_count, &error));
}

glia_data *sparse_copy(const float *inputs, const float *targets, size_t rows, size_t input_count,
                       size_t target_count) {
    size_t *starts = zeroed(rows + 1, sizeof *starts);
    uint32_t *indices = zeroed(rows * input_count, sizeof *indices);
    float *values = zeroed(rows * input_count, sizeof *values);
    for (size_t i = 0, count = 0; i < rows * input_count; i++) {
        indices[count] = (uint32_t)(i % input_count);
        values[count] = inputs[i];
        count += inputs[i] != 0;
        starts[i / input_count + 1] = count;
    }
    const glia_array arrays[] = {
        {.values = values, .columns = input_count, .row_starts = starts, .indices = indices},
        {.values = targets, .columns = target_count, .is_target = true}};
    return keep_data(glia_data_from_arrays(context, arrays, targets ? 2 : 1, rows, &error));
}

glia_data *doubles(const double *x, const double *y, size_t rows, size_t inputs, size_t targets) {
    const glia_array arrays[] = {
        {.values = x, .type = GLIA_TYPE_DOUBLE, .columns = inputs},
        {.values = y, .type = GLIA_TYPE_DOUBLE, .columns = targets, .is_target = true}};
    return keep_data(glia_data_from_arrays(context, arrays, y ? 2 : 1, rows, &error));
}

glia_model *fit(glia_fitter *function, const glia_data *data, const char *settings) {
    return keep_model(function(data, options_of(settings), &error));
}

glia_model *mlp(const glia_data *data, const char *settings) {
    return fit(glia_fit_mlp, data, settings);
}

glia_model *network(size_t inputs, const char *layers, const char *settings) {
    return keep_model(glia_model_new(context, inputs, layers, options_of(settings), &error));
}

glia_predictions *predict(const glia_model *model, const glia_data *data) {
    return keep_predictions(glia_model_describe(model).has_probabilities
                                ? glia_model_predict_probabilities(model, data, &error)
                                : glia_model_predict(model, data, &error));
}

glia_scores *evaluate(const glia_model *model, const glia_data *data) {
    return keep_scores(glia_model_evaluate(model, data, &error));
}

/* The same arguments give the same rows. */
glia_data *blobs(glia_context *owner, size_t rows, size_t width, size_t classes, double spread) {
    unsigned short state[3] = {(unsigned short)rows, 5, 7};
    float *inputs = zeroed(rows * width, sizeof *inputs);
    float *targets = zeroed(rows, sizeof *targets);
    for (size_t row = 0; row < rows; row++) {
        const size_t own = row % classes;
        targets[row] = (float)own;
        for (size_t j = 0; j < width; j++)
            inputs[row * width + j] =
                (float)(cos((double)(own * (j + 2) + j)) + spread * (2 * erand48(state) - 1));
    }
    return keep_data(glia_data_wrap(owner, inputs, targets, rows, width, 1, &error));
}

float *parameters_of(const glia_model *model, size_t layer) {
    const glia_layer_info info = glia_model_layer(model, layer);
    float *values = zeroed(info.weights + info.biases, sizeof *values);
    assert_ok(glia_model_get_weights(model, layer, values, values + info.weights, &error));
    return values;
}

char *file_of(const glia_model *model, size_t *size) {
    assert_ok(glia_model_save_memory(model, NULL, 0, size, &error));
    char *bytes = zeroed(*size, 1);
    assert_ok(glia_model_save_memory(model, bytes, *size, size, &error));
    return bytes;
}

bool same_parameters(const glia_model *a, const glia_model *b) {
    assert_int_equal(glia_model_describe(a).parameters, glia_model_describe(b).parameters);
    for (size_t i = 0; i < glia_model_describe(a).layers; i++) {
        const glia_layer_info info = glia_model_layer(a, i);
        if (memcmp((const char *)parameters_of(a, i), (const char *)parameters_of(b, i),
                   (info.weights + info.biases) * sizeof(float)) != 0)
            return false;
    }
    return true;
}

bool same_file(const glia_model *a, const glia_model *b) {
    size_t a_size;
    size_t b_size;
    const char *a_bytes = file_of(a, &a_size);
    const char *b_bytes = file_of(b, &b_size);
    return a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0;
}
