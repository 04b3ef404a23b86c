/* Every kind of model as C and as ONNX. The C is compiled and loaded. The ONNX is checked and run
 * if GLIA_PYTHON names an interpreter that has onnx and onnxruntime. */
#include "support/support.h"

#include "layers/layer.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROWS = 12, MOST_MODELS = 100 };

typedef struct zoo {
    const glia_model *models[MOST_MODELS];
    size_t count;
} zoo;

static void add(zoo *all, const glia_model *model) {
    assert_true(all->count < MOST_MODELS);
    all->models[all->count++] = model;
}

static void shell(const char *command) {
    if (system(text_of("(%s) >log.txt 2>&1", command)) != 0) // NOLINT(cert-env33-c)
        STOP("%s\n%.3000s", command, read_bytes("log.txt", NULL));
}

/* Numbers, one far from zero, a text column, and targets of each kind. */
static const glia_data *table(void) {
    const char *text = "a,far,colour,kind,good,big,price\n";
    const char *const colours[] = {"red", "green", "blue"};
    for (size_t row = 0; row < 60; row++) {
        const double a = uniform(-1, 1) + (double)(row % 4);
        text = text_of("%s%s,%.2f,%s,k%zu,%d,%s,%.1f\n", text, row == 7 ? "" : text_of("%.4f", a),
                       1e6 + uniform(0, 4), colours[below(3)], row % 4, row % 4 > 1 ? 7 : -3,
                       a > 1 ? "yes" : "no", 5000 + 300 * a);
    }
    return csv(text);
}

static void add_table_models(zoo *all) {
    const char *kinds = "target=kind ignore=good,big,price";
    const char *good = "target=good ignore=kind,big,price";
    const char *both = "target=good,big ignore=kind,price";
    const char *price = "target=price ignore=kind,good,big";
    const char *none = "ignore=kind,good,big,price";
    const struct {
        glia_fitter *function;
        const char *columns, *settings;
    } fits[] = {{glia_fit_mlp, kinds, "layers=bins:6,20,dropout:0.1 epochs=20"},
                {glia_fit_mlp, kinds, "layers=bins:0,5 output=tanh epochs=20"},
                {glia_fit_mlp, good, "layers=5 threshold=0.3 epochs=20"},
                {glia_fit_mlp, both, "layers=5 epochs=20"},
                {glia_fit_mlp, price, "layers=5 output=sigmoid loss=squared epochs=20"},
                {glia_fit_linear, price, ""},
                {glia_fit_logistic, kinds, "multiclass=one-vs-rest"},
                {glia_fit_perceptron, kinds, "associations=9"},
                {glia_fit_perceptron, good, "textbook=yes ignore=far,kind,big,price epochs=3"},
                {glia_fit_adaline, kinds, "textbook=yes scale=standard epochs=3"},
                {glia_fit_rbf, kinds, "centers=8 widths=per-unit"},
                {glia_fit_som, kinds, "grid=3x4"},
                {glia_fit_som, price, "grid=3x4"},
                {glia_fit_som, none, "grid=3x4 clusters=3"},
                {glia_fit_svm, kinds, ""},
                {glia_fit_svm, kinds, "kernel=polynomial probabilities=yes"},
                {glia_fit_svm, kinds, "multiclass=one-vs-rest probabilities=yes"},
                {glia_fit_svm, kinds, "solver=coordinate"},
                {glia_fit_svm, good, "kernel=tanh probabilities=yes"},
                {glia_fit_svm, price, ""},
                {glia_fit_svm, none, "task=one-class"},
                {glia_fit_autoencoder, none, "layers=4,2,4 epochs=20"}};
    const glia_data *data = table();
    for (size_t i = 0; i < COUNT(fits); i++)
        add(all, fit(fits[i].function, data, text_of("%s %s", fits[i].columns, fits[i].settings)));
    const glia_model *whole = all->models[all->count - 1];
    add(all, keep_model(glia_model_encoder(whole, &error)));
    add(all, keep_model(glia_model_decoder(whole, &error)));
}

static void add_wide_models(zoo *all) {
    enum { WIDE = 20000, FEW = 60 };
    float *x = zeroed((size_t)FEW * WIDE, sizeof *x);
    float *y = zeroed(FEW, sizeof *y);
    for (size_t i = 0; i < (size_t)FEW * 8; i++) {
        x[i / 8 * WIDE + (i % 2 ? below(WIDE) : i / 8 % 3 + below(4))] = (float)uniform(0, 1);
        y[i / 8] = (float)(i / 8 % 3);
    }
    add(all, fit(glia_fit_svm, sparse_copy(x, y, FEW, WIDE, 1), "gamma=0.5"));
    add(all, fit(glia_fit_cnn, blobs(context, 40, 48, 3, 1),
                 "shape=3x4x4 channels=first epochs=3 "
                 "layers=conv:17:3:2,maxpool:2,batchnorm:tanh,conv:3:2,9"));
    add(all, fit(glia_fit_cnn, blobs(context, 40, 24, 2, 1),
                 "shape=8x3 layers=conv1d:4:3,avgpool:2 epochs=3"));
    add(all, fit(glia_fit_hebb, csv("a,b,c,d\n1,0,1,0\n1,1,0,0\n"), "task=reconstruction"));
    add(all, keep_model(glia_logic_formula(context, "a & !b | !a & b", NULL, &error)));
}

static zoo every_kind(void) {
    zoo all = {0};
    add_table_models(&all);
    add_wide_models(&all);
    for (size_t kind = 0; glia_layer_kind_at(kind); kind++)
        for (const char *const *example = glia_layer_kind_at(kind)->examples; *example; example++)
            add(&all, network(12, text_of("%s,3", *example), "init-range=1 shape=2x3x2"));
    return all;
}

/* With missing cells and a category that the model never saw. */
static float *rows_for(const glia_model *model) {
    const size_t inputs = glia_model_describe(model).inputs;
    float *rows = random_floats(ROWS * inputs, -1, 3);
    for (size_t i = 0; i < ROWS * inputs; i++) {
        const glia_column column = glia_model_input(model, i % inputs);
        if (column.category_count)
            rows[i] = (float)below(column.category_count + 1);
        if (column.name && strcmp(column.name, "far") == 0)
            rows[i] += 1e6F;
        if (inputs > 1000 && i % inputs > 5)
            rows[i] = 0;
        if (i / inputs == i % inputs)
            rows[i] = NAN;
    }
    return rows;
}

static void *symbol(void *library, size_t index, const char *name) {
    void *found = dlsym(library, text_of("m%zu_%s", index, name));
    assert_non_null(found);
    return found;
}

static void check_extras(void *library, size_t index, const glia_model *model, glia_runner *runner,
                         const float *row) {
    const glia_model_info info = glia_model_describe(model);
    union {
        void *address;
        int (*classify)(const float *);
        long (*unit)(const float *);
        float (*error)(const float *);
    } call;
    if (info.task == GLIA_TASK_CLASSIFICATION) {
        const char *const *labels = symbol(library, index, "labels");
        call.address = symbol(library, index, "classify");
        assert_string_equal(labels[call.classify(row)], glia_runner_classify(runner, row));
    }
    if (info.is_map) {
        call.address = symbol(library, index, "unit");
        assert_int_equal(call.unit(row), glia_runner_place(runner, row).unit);
    }
    if (!isnan(glia_runner_reconstruction_error(runner, row))) {
        call.address = symbol(library, index, "error");
        assert_near(call.error(row), glia_runner_reconstruction_error(runner, row),
                    1e-5 * (1 + glia_runner_reconstruction_error(runner, row)));
    }
}

static void check_c(void *library, size_t index, const glia_model *model) {
    const glia_model_info info = glia_model_describe(model);
    const size_t size =
        strtoul(strstr(read_bytes(text_of("m%zu.h", index), NULL), "_WORK ") + 6, NULL, 10);
    const float *rows = rows_for(model);
    float *outputs = zeroed(info.outputs, sizeof *outputs);
    float *work = zeroed(size + 1, sizeof *work);
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    const union {
        void *address;
        void (*run_in)(const float *, float *, float *);
    } call = {symbol(library, index, "run_in")};
    assert_ok(call.run_in);
    for (const float *row = rows; row < rows + ROWS * info.inputs; row += info.inputs) {
        const float *expected = glia_runner_run(runner, row);
        work[size] = 7;
        call.run_in(row, outputs, work);
        assert_true(work[size] == 7);
        for (size_t j = 0; j < info.outputs; j++)
            if (!(fabsf(outputs[j] - expected[j]) <= 3e-5F * (1 + fabsf(expected[j]))))
                STOP("%s, %s: %g is not %g", info.kind, glia_model_layer(model, 0).text, outputs[j],
                     expected[j]);
        check_extras(library, index, model, runner, row);
    }
}

#define COMPILE                                                                                    \
    "'" COMPILER                                                                                   \
    "' -std=c99 -Wall -Wextra -Werror -pedantic -Wconversion -Wshadow -Wdouble-promotion "

TEST(every_kind_as_c_links_with_the_others_and_gives_glias_answers) {
    const zoo all = every_kind();
    for (size_t i = 0; i < all.count; i++)
        assert_ok(glia_model_export(all.models[i], text_of("m%zu.c", i), NULL, &error));
    shell(COMPILE "-fPIC -fno-stack-protector -c m*.c && '" COMPILER
                  "' -shared m*.o -o all.so -lm");
    shell("! grep -w double m*.c && ! nm m*.o | grep -E ' [BbCd] | U ' | grep -vE ' U "
          "[a-z0-9]+f$|memset|_GLOBAL_OFF'");
    void *library = dlopen("./all.so", RTLD_NOW);
    assert_non_null(library);
    for (size_t i = 0; i < all.count; i++)
        check_c(library, i, all.models[i]);
    dlclose(library);
}

static void write_answers(const glia_model *model, const char *path) {
    const glia_model_info info = glia_model_describe(model);
    const float *rows = rows_for(model);
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (const float *row = rows; row < rows + ROWS * info.inputs; row += info.inputs) {
        const char *label = glia_runner_classify(runner, row);
        fprintf(file, "%s %zu %.9g", label ? label : "-", glia_runner_place(runner, row).unit,
                glia_runner_reconstruction_error(runner, row));
        const float *outputs = glia_runner_run(runner, row);
        for (size_t j = 0; j < info.inputs + info.outputs; j++)
            fprintf(file, " %.9g", j < info.inputs ? row[j] : outputs[j - info.inputs]);
        fputc('\n', file);
    }
    assert_int_equal(fclose(file), 0);
}

TEST(every_kind_as_onnx_passes_the_checker_and_gives_glias_answers) {
    const char *python = getenv("GLIA_PYTHON");
    if (!HAS_ONNX || !python || !python[0])
        skip();
    const zoo all = every_kind();
    for (size_t i = 0; i < all.count; i++) {
        assert_ok(glia_model_export(all.models[i], text_of("m%zu.onnx", i), NULL, &error));
        write_answers(all.models[i], text_of("m%zu.txt", i));
    }
    shell(text_of("'%s' -B '" TESTS_FOLDER "/exchange/check_onnx.py' m*.onnx", python));
}

TEST(weights_are_exact_to_the_bit_in_any_locale) {
    const float weights[] = {1.0F / 3, -0.0F, 7.038531e-26F, 0x1.fffffep127F, 0x1p-149F, 16777216};
    glia_model *model = network(6, "1", "");
    assert_ok(glia_model_set_weights(model, 0, weights, NULL, &error));
    use_czech_locale();
    assert_ok(glia_model_export(model, "exact.c", NULL, &error));
    write_text("show.c", "#include \"exact.c\"\n#include <stdio.h>\n"
                         "int main(void) { return fwrite(weights1, 4, 6, stdout) != 6; }\n");
    shell(COMPILE "show.c -o show -lm && ./show >bits");
    assert_memory_equal(read_bytes("bits", NULL), weights, sizeof weights);
}

TEST(names_and_labels_stay_text_whatever_they_hold) {
    // NOLINTNEXTLINE(misc-misleading-bidirectional): the export must defuse it.
    const char *const labels[] = {"\"); */ x \\", "/* ?\?/\n\xc3\xa9\xe2\x80\xae"
                                                  "1"};
    const char *const names[] = {"a */ b", "A b", "\xe2\x82\xac", "PI", "end\\"};
    const char *const words[] = {"1", "+", "x", "2", labels[0], "1", "-", "X", "@$%n", labels[1]};
    const glia_array array = {
        .values = words, .type = GLIA_TYPE_TEXT, .columns = 5, .names = names};
    const glia_model *model =
        fit(glia_fit_logistic, keep_data(glia_data_from_arrays(context, &array, 1, 2, &error)), "");
    assert_ok(glia_model_export(model, "odd name.c", "M", &error));
    write_text("show.c", "#include <math.h>\n#include <stdio.h>\n#include \"odd name.h\"\n"
                         "int main(void) {\n    return printf(\"%s%s\", M_labels[0], "
                         "M_labels[M_INPUT_PI - 2]) < M_PI_IS_2;\n}\n");
    shell(COMPILE "-D_GNU_SOURCE show.c 'odd name.c' -o show -lm && ./show >labels");
    assert_string_equal(read_bytes("labels", NULL), text_of("%s%s", labels[0], labels[1]));
}

TEST(an_export_replaces_no_file_of_the_users_and_leaves_nothing_half_written) {
    const glia_model *model = network(2, "1", "");
    write_text("mine.h", "int mine;\n");
    assert_fails(glia_model_export(model, "mine.c", NULL, &error), GLIA_ERROR_ARGUMENT,
                 "would replace mine.h");
    write_text("main.c", "int main;\n");
    assert_fails(glia_model_export(model, "main.c", NULL, &error), GLIA_ERROR_ARGUMENT,
                 "would replace main.c");
    assert_int_equal(mkdir("folder.c", 0777), 0);
    assert_fails(glia_model_export(model, "folder.c", NULL, &error), GLIA_ERROR_IO, "folder.c");
    assert_true(access("mine.c", F_OK) != 0 && access("folder.h", F_OK) != 0);
    assert_ok(glia_model_export(model, "2.c", NULL, &error) &&
              glia_model_export(model, "2.c", NULL, &error));
    assert_contains(read_bytes("2.h", NULL), "void model_run(");
    assert_fails(glia_model_export(model, "a.c", "a b", &error), GLIA_ERROR_ARGUMENT, "--prefix");
    assert_fails(glia_model_export(model, "a.txt", NULL, &error), GLIA_ERROR_ARGUMENT,
                 "must end in .c");
}

RUN_TESTS(CASE(every_kind_as_c_links_with_the_others_and_gives_glias_answers),
          CASE(every_kind_as_onnx_passes_the_checker_and_gives_glias_answers),
          CASE(weights_are_exact_to_the_bit_in_any_locale),
          CASE(names_and_labels_stay_text_whatever_they_hold),
          CASE(an_export_replaces_no_file_of_the_users_and_leaves_nothing_half_written))
