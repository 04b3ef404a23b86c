#include "fuzz/targets.h"

#include "readers/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Larger blocks are refused, and larger models are not run, to keep the fuzzer quick. */
enum { LARGEST_BLOCK = 32 << 20, MOST_PARAMETERS = 20000, MOST_COLUMNS = 2000 };

static glia_context *context;
static glia_error error;
static size_t live_blocks;
static bool was_refused;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", what, error.message);
    abort();
}

static void *reallocate(void *user, void *block, size_t size) {
    (void)user;
    void *fresh = size > LARGEST_BLOCK ? NULL : realloc(block, size);
    was_refused |= !fresh;
    live_blocks += fresh && !block;
    return fresh;
}

static void release(void *user, void *block) {
    (void)user;
    live_blocks--;
    free(block);
}

static void write_input(const uint8_t *bytes, size_t size) {
    FILE *file = fopen("input", "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write");
}

static void check_parsing(const void *result) {
    require(!was_refused, "a small file asked for a large block");
    require(result || (error.code && error.message[0]), "a failure has no message");
}

static void run_and_learn(glia_model *model, const glia_model_info *info) {
    float *cells = calloc(2 * (info->inputs + info->outputs + info->targets), sizeof *cells);
    glia_runner *runner = glia_runner_new(model, &error);
    require(cells != NULL, "no memory");
    cells[0] = 1;
    if (runner) {
        glia_runner_classify(runner, cells);
        glia_runner_decide(runner, cells);
        glia_runner_place(runner, cells);
        glia_runner_reconstruction_error(runner, cells);
        glia_runner_run_batch(runner, cells, 2, cells + 2 * info->inputs, &error);
    }
    glia_runner_free(runner);
    glia_trainer *trainer = glia_trainer_new(model, NULL, &error);
    if (trainer)
        glia_trainer_learn(trainer, cells, cells, 2, NULL, &error);
    glia_trainer_free(trainer);
    free(cells);
}

static void use_model(glia_model *model) {
    const glia_model_info info = model ? glia_model_describe(model) : (glia_model_info){0};
    if (model && info.parameters <= MOST_PARAMETERS && info.inputs <= MOST_COLUMNS &&
        info.outputs <= MOST_COLUMNS) {
        const bool is_saved = glia_model_save(model, "copy.glia", &error);
        glia_model *copy = is_saved ? glia_model_load(context, "copy.glia", &error) : NULL;
        require(copy || !is_saved || was_refused, "a saved model does not load");
        glia_model_free(copy);
        glia_coefficients_free(glia_model_coefficients(model, &error));
        glia_codebook_free(glia_model_codebook(model, &error));
        glia_map_free(glia_model_map(model, NULL, &error));
        glia_model_export(model, info.parameters % 2 ? "copy.c" : "copy.onnx", NULL, &error);
        glia_plot_report(model, NULL, "report.html", NULL, &error);
        run_and_learn(model, &info);
    }
    glia_model_free(model);
}

static void use_data(const glia_data *data) {
    glia_options options = glia_options_default();
    glia_read_options reading = glia_read_options_default();
    const size_t columns = glia_data_describe(data).columns;
    if (columns > MOST_COLUMNS)
        return;
    for (size_t i = 0; i < columns; i++)
        glia_data_column(data, i);
    options.layers = "";
    options.epochs = 1;
    glia_model *model = glia_fit_mlp(data, &options, &error);
    if (!model)
        return;
    reading.schema = glia_model_schema(model);
    glia_data *again = glia_data_read(context, "input", &reading, &error);
    glia_scores_free(again ? glia_model_evaluate(model, again, &error) : NULL);
    glia_data_free(again);
    glia_model_free(model);
}

static const char *format_of_input(void) {
    glia_arena scratch = {0};
    glia_source source;
    bool is_fann = false;
    const bool ok =
        glia_source_open(&source, &scratch, "input", NULL) && glia_is_fann(&source, &is_fann, NULL);
    const char *format = !ok                       ? ""
                         : glia_is_npy(&source)    ? "npy"
                         : glia_is_idx(&source)    ? "idx"
                         : glia_is_arff(&source)   ? "arff"
                         : is_fann                 ? "fann"
                         : glia_is_libsvm(&source) ? "libsvm"
                                                   : "csv";
    glia_source_close(&source);
    glia_arena_free(&scratch);
    return format;
}

/* Other formats are passed over, or every fuzzer would drift to CSV. The size picks the options, so
 * that each input is still an ordinary file. */
static void read_data(const char *format, const uint8_t *bytes, size_t size) {
    glia_read_options options = glia_read_options_default();
    write_input(bytes, size);
    if (strcmp(format_of_input(), format) != 0)
        return;
    options.keep = size % 8 == 1 ? "1" : NULL;
    options.missing = size % 8 == 2 ? "-,-999" : NULL;
    options.labels = size % 8 == 3 ? "input" : NULL;
    options.encoding = size % 16 == 4 ? "latin1" : NULL;
    glia_data *data = glia_data_read(context, "input", &options, &error);
    check_parsing(data);
    if (data)
        use_data(data);
    glia_data_free(data);
}

static void import_model(const char *magic, const uint8_t *bytes, size_t size) {
    if (size < strlen(magic) || memcmp(bytes, magic, strlen(magic)) != 0)
        return;
    write_input(bytes, size);
    glia_model *model = glia_model_import(context, "input", NULL, &error);
    check_parsing(model);
    use_model(model);
}

/* The length and the checksum are put right, or the fuzzer would get no further. */
static void load_model(const char *unused, const uint8_t *bytes, size_t size) {
    enum { LENGTH_AT = 12, CHECKSUM_SIZE = 4 };
    (void)unused;
    uint8_t *file = size >= LENGTH_AT + 8 + CHECKSUM_SIZE ? malloc(size) : NULL;
    if (!file)
        return;
    memcpy(file, bytes, size);
    for (size_t i = 0; i < 8; i++)
        file[LENGTH_AT + i] = (uint8_t)((uint64_t)size >> 8 * i);
    const uLong sum = crc32_z(0, file, size - CHECKSUM_SIZE);
    for (size_t i = 0; i < CHECKSUM_SIZE; i++)
        file[size - CHECKSUM_SIZE + i] = (uint8_t)(sum >> 8 * i);
    glia_model *model = glia_model_load_memory(context, file, size, &error);
    free(file);
    check_parsing(model);
    use_model(model);
}

/* The same text serves as a list of layers and as a formula. Either may ask for a large model. */
static void build_model(const char *shape, const uint8_t *bytes, size_t size) {
    glia_options options = glia_options_default();
    char *text = strndup((const char *)bytes, size);
    options.shape = shape;
    use_model(glia_model_new(context, 24, text, &options, &error));
    use_model(glia_logic_formula(context, text, NULL, &error));
    free(text);
}

void fuzz(const char *name, const uint8_t *bytes, size_t size) {
    static const struct {
        const char *name, *detail;
        void (*run)(const char *detail, const uint8_t *bytes, size_t size);
    } targets[] = {{"csv", "csv", read_data},
                   {"arff", "arff", read_data},
                   {"idx", "idx", read_data},
                   {"npy", "npy", read_data},
                   {"libsvm", "libsvm", read_data},
                   {"fann", "fann", read_data},
                   {"model", "", load_model},
                   {"onnx", "\x08", import_model},
                   {"fann_net", "FANN_F", import_model},
                   {"libsvm_model", "svm_type ", import_model},
                   {"layers", "4x3x2", build_model}};
    glia_context_options options = glia_context_options_default();
    size_t index = 0;
    while (index < GLIA_COUNT(targets) && strcmp(targets[index].name, name) != 0)
        index++;
    require(index < GLIA_COUNT(targets), "no such target");
    options.threads = 1;
    options.allocator = (glia_allocator){reallocate, release, NULL};
    error = (glia_error){0};
    was_refused = false;
    context = glia_context_new(&options, &error);
    targets[index].run(targets[index].detail, bytes, size);
    glia_context_free(context);
    require(live_blocks == 0, "a block was never freed");
}
