/* A saved model of each kind, which every later glia must open. The fixtures learnt rules that this
 * file knows, and must still follow them. With GLIA_NEW_FIXTURES set, missing ones are made. */
#include "support/support.h"

#include <unistd.h>

enum { ROWS = 36, WRITTEN_VERSION = 2 };

/* Three groups along `a`. `big` marks the last, and price = 10 + 2a. */
static const glia_data *table(void) {
    const char *text = "a,when,colour,kind,big,price\n";
    const char *const colours[] = {"red", "green", "blue"};
    for (size_t row = 0; row < ROWS; row++) {
        const double a = (double)(row % 3 * 10) + (double)row / ROWS;
        text = text_of("%s%.4f,2024-0%zu-01,%s,k%zu,%s,%.4f\n", text, a, 1 + row % 3,
                       colours[row % 3], row % 3, row % 3 == 2 ? "yes" : "no", 10 + 2 * a);
    }
    return csv(text);
}

static const char *path_of(const char *name) {
    return text_of(TESTS_FOLDER "/model/fixtures/%d-%s.glia", WRITTEN_VERSION, name);
}

static bool is_wanted(const char *name) {
    return getenv("GLIA_NEW_FIXTURES") && access(path_of(name), F_OK) != 0;
}

static void save(const char *name, const glia_model *model) {
    assert_ok(glia_model_save(model, path_of(name), &error));
}

/* Nothing was lost if it is written again as it was. */
static const glia_model *open_whole(const char *name) {
    size_t size;
    size_t new_size;
    const char *bytes = read_bytes(path_of(name), &size);
    const glia_model *model = keep_model(glia_model_load(context, path_of(name), &error));
    const char *again = file_of(model, &new_size);
    assert_int_equal(new_size, size);
    assert_memory_equal(again, bytes, size);
    return model;
}

static void check_fit(const char *name, glia_fitter *function, const glia_data *data,
                      const char *settings) {
    if (is_wanted(name))
        save(name, fit(function, data, settings));
    const glia_model *model = open_whole(name);
    const glia_scores *scores = evaluate(model, data);
    assert_contains(name, glia_model_describe(model).kind);
    if (!(scores->accuracy == 1 || scores->r2 > 0.99 || scores->reconstruction_error < 0.01 ||
          fabs(scores->outliers - 0.2) < 0.1 ||
          (glia_model_describe(model).task == GLIA_TASK_CLUSTERING &&
           scores->quantization_error < 0.1)))
        STOP("%s no longer follows its rule", name);
}

TEST(models_of_a_table_open_whole) {
    const char *kind = "target=kind ignore=big,price";
    const char *big = "target=big ignore=kind,price";
    const char *price = "target=price ignore=kind,big";
    const char *none = "ignore=kind,big,price";
    const struct {
        const char *name;
        glia_fitter *function;
        const char *columns, *settings;
    } fits[] = {
        {"mlp", glia_fit_mlp, big,
         "layers=bins:3,6,dropout:0.1 epochs=30 learning-rate=0.1 threshold=0.3"},
        {"mlp-refit", glia_fit_mlp, kind,
         "layers=4 epochs=20 learning-rate=0.1 validation=0.2 refit=yes"},
        {"linear", glia_fit_linear, price, ""},
        {"logistic", glia_fit_logistic, kind, ""},
        {"perceptron", glia_fit_perceptron, big, "associations=9"},
        {"adaline", glia_fit_adaline, big, ""},
        {"hebb", glia_fit_hebb, big, ""},
        {"rbf", glia_fit_rbf, kind, "centers=3"},
        {"som", glia_fit_som, kind, "grid=3x2"},
        {"som-clusters", glia_fit_som, none, "grid=4x3 clusters=3 neighborhood=winner init=sample"},
        {"svm", glia_fit_svm, kind, "probabilities=yes"},
        {"svm-numbers", glia_fit_svm, price, "kernel=polynomial coef0=1 tube=0.01"},
        {"svm-linear", glia_fit_svm, kind, "solver=coordinate"},
        {"svm-one-class", glia_fit_svm, none, "task=one-class nu=0.2"},
        {"autoencoder", glia_fit_autoencoder, none,
         "layers=2 epochs=60 batch=4 learning-rate=0.05"}};
    const glia_data *data = table();
    for (size_t i = 0; i < COUNT(fits); i++)
        check_fit(fits[i].name, fits[i].function, data,
                  text_of("%s %s", fits[i].columns, fits[i].settings));
}

TEST(models_of_images_and_of_sparse_rows_open_whole) {
    const float inputs[3][40] = {{[1] = 1, [30] = 1}, {[5] = 1}, {[39] = 1}};
    const float classes[] = {3, 7, 9};
    const glia_data *sparse = sparse_copy(inputs[0], classes, 3, 40, 1);
    check_fit("svm-sparse", glia_fit_svm, sparse, "task=classification c=100");
    check_fit("cnn", glia_fit_cnn, blobs(context, ROWS, 32, 3, 0.1),
              "shape=2x4x4 channels=first layers=conv:3:3,maxpool:2,batchnorm:tanh epochs=20 "
              "learning-rate=0.05");
}

TEST(a_network_of_logic_opens_whole) {
    if (is_wanted("logic"))
        save("logic", keep_model(glia_logic_formula(context, "a & !b | !a & b", NULL, &error)));
    glia_runner *runner = keep_runner(glia_runner_new(open_whole("logic"), &error));
    for (int i = 0; i < 4; i++)
        assert_true(glia_runner_run(runner, (float[]){i > 1, (float)(i % 2)})[0] ==
                    (float)(i == 1 || i == 2));
}

/* The answers are those of the libraries that made them. */
TEST(imported_models_open_whole) {
    const char *const names[] = {"fann-scaled.net", "keras-smooth.onnx", "libsvm-epsilon.model"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *source = text_of(TESTS_FOLDER "/exchange/fixtures/%s", names[i]);
        const char *name = text_of("%.*s", (int)strcspn(names[i], "-"), names[i]);
        if (is_wanted(name))
            save(name, keep_model(glia_model_import(context, source, NULL, &error)));
        const answers own = answers_of(source);
        const glia_predictions *found =
            predict(open_whole(name), sparse_copy(own.x, NULL, own.rows, own.inputs, 0));
        for (size_t k = 0; k < own.rows * own.outputs; k++)
            assert_near(found->probabilities ? found->probabilities[k] : found->values[k], own.y[k],
                        1e-4);
    }
}

RUN_TESTS(CASE(models_of_a_table_open_whole), CASE(models_of_images_and_of_sparse_rows_open_whole),
          CASE(a_network_of_logic_opens_whole), CASE(imported_models_open_whole))
