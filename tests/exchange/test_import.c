/* Models that the real tools wrote, against those tools' own answers. */
#include "support/support.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIXTURES TESTS_FOLDER "/exchange/fixtures/"

static void need_onnx(void) {
    if (!HAS_ONNX)
        skip();
}

static glia_model *import(const char *path) {
    return keep_model(glia_model_import(context, path, NULL, &error));
}

static void release_paths(void *paths) {
    globfree(paths);
}

static const glob_t *fixtures(const char *pattern, size_t count) {
    glob_t *paths = zeroed(1, sizeof *paths);
    assert_int_equal(glob(text_of(FIXTURES "%s", pattern), 0, NULL, paths), 0);
    keep(paths, release_paths);
    assert_int_equal(paths->gl_pathc, count);
    return paths;
}

/* Steps towards other targets must lower the loss, unless the output is a step. */
static void assert_trains(glia_model *model, const char *path) {
    const answers own = answers_of(path);
    const glia_model_info info = glia_model_describe(model);
    float *targets = zeroed(own.rows * info.targets, sizeof *targets);
    glia_trainer *trainer =
        keep_trainer(glia_trainer_new(model, options_of("learning-rate=0.0003"), &error));
    double losses[8];
    for (size_t i = 0; i < own.rows * info.targets; i++)
        targets[i] = info.task == GLIA_TASK_REGRESSION ? own.y[i] - 0.3F : 1;
    for (size_t step = 0; step < COUNT(losses); step++)
        assert_ok(glia_trainer_learn(trainer, own.x, targets, own.rows, &losses[step], &error));
    if (!(losses[7] < losses[0]))
        STOP("%s: the loss went from %g to %g", path, losses[0], losses[7]);
}

TEST(fann_networks_give_the_answers_of_fann_run) {
    const glob_t *paths = fixtures("fann-*.net", 9);
    for (size_t i = 0; i < paths->gl_pathc; i++)
        assert_answers(reloaded(import(paths->gl_pathv[i])), paths->gl_pathv[i]);
    assert_trains(import(FIXTURES "fann-scaled.net"), FIXTURES "fann-scaled.net");
}

static const char *edited(const char *path, const char *old, const char *new) {
    const char *text = read_bytes(path, NULL);
    const char *at = strstr(text, old);
    assert_non_null(at);
    return write_text("edited", text_of("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

TEST(a_fann_file_may_have_decimal_commas_windows_lines_and_fewer_keys) {
    const char *path = FIXTURES "fann-scaled.net";
    const char *text = read_bytes(edited(path, "cascade_min_out_epochs", "other"), NULL);
    FILE *file = fopen("czech.net", "w");
    assert_non_null(file);
    for (const char *at = text; *at; at++)
        fputs(*at == '\n'                    ? "\r\n"
              : *at == '.' && at > text + 12 ? ","
                                             : (const char[]){*at, 0},
              file);
    assert_int_equal(fclose(file), 0);
    assert_answers(import("czech.net"), path);
}

TEST(libsvm_models_give_the_answers_of_svm_predict) {
    const glob_t *paths = fixtures("libsvm-*.model", 9);
    for (size_t i = 0; i < paths->gl_pathc; i++) {
        const answers own = answers_of(paths->gl_pathv[i]);
        const glia_model *model = reloaded(import(paths->gl_pathv[i]));
        glia_predictions *found = keep_predictions(
            (own.outputs > 1 ? glia_model_predict_probabilities : glia_model_predict)(
                model, sparse_copy(own.x, NULL, own.rows, own.inputs, 0), &error));
        for (size_t row = 0; row < own.rows; row++) {
            assert_near(found->values[row], own.y[row * own.outputs], 1e-5);
            for (size_t k = 1; k < own.outputs; k++)
                assert_near(found->probabilities[row * found->classes + k - 1],
                            own.y[row * own.outputs + k], 1e-5);
        }
    }
}

TEST(a_libsvm_decision_of_zero_goes_to_the_second_label) {
    const glia_model *model =
        import(write_text("m", "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 0\n"
                               "label 5 4\nnr_sv 1 1\nSV\n0.5 1:1 \n-0.5 1:-1 \n"));
    const double *labels = predict(model, wrap((const float[]){1, 0, -1}, NULL, 3, 1, 0))->values;
    assert_true(labels[0] == 5 && labels[1] == 4 && labels[2] == 4);
}

TEST(onnx_models_give_their_makers_answers_and_can_be_saved_and_trained) {
    need_onnx();
    const glob_t *paths = fixtures("[tsk]*.onnx", 31);
    for (size_t i = 0; i < paths->gl_pathc; i++) {
        glia_model *model = import(paths->gl_pathv[i]);
        assert_answers(reloaded(model), paths->gl_pathv[i]);
        assert_trains(model, paths->gl_pathv[i]);
    }
}

static const char *layers_of(const glia_model *model) {
    const char *list = "";
    for (size_t i = 0; i < glia_model_describe(model).layers; i++)
        list = text_of("%s%s%s", list, i ? "," : "", glia_model_layer(model, i).text);
    return list;
}

TEST(they_become_the_layers_that_one_would_write) {
    need_onnx();
    const char *const cases[][2] = {
        {"torch-new-plain", "16:relu,3:softmax"},
        {"torch-13-smooth",
         "5:identity,gelu,layernorm:1e-05,6:identity,silu,4:identity,gelu-tanh,2:identity"},
        {"torch-old-colour", "channels-first,conv:4:3:1:1x1:relu,maxpool:2:2:0+1x0+0,conv:2:2x3:"
                             "1x2:valid:identity,3:identity"},
        {"keras-smooth", "5:identity,gelu,4:identity,silu,3:softmax"},
        {"tensorflow-smooth", "5:identity,gelu,layernorm:0.001,3:softmax"},
        {"sklearn-binary", "5:tanh,3:tanh,2:softmax"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(layers_of(import(text_of(FIXTURES "%s.onnx", cases[i][0]))),
                            cases[i][1]);
    assert_string_equal(glia_model_target(import(FIXTURES "sklearn-words.onnx"), 0).categories[2],
                        "oak");
    assert_string_equal(glia_model_target(import(FIXTURES "sklearn-binary.onnx"), 0).categories[1],
                        "7");
}

TEST(options_say_what_the_file_does_not) {
    need_onnx();
    const char *path = FIXTURES "torch-old-smooth.onnx";
    const answers own = answers_of(path);
    glia_import_options options = glia_import_options_default();
    options.inputs = "a, b,c,d";
    options.classes = "no,yes";
    options.divide_by = 8;
    const glia_model *model = keep_model(glia_model_import(context, path, &options, &error));
    const glia_data *row = csv_for(model, text_of("d,c,b,a\n%g,%g,%g,%g\n", 8 * own.x[3],
                                                  8 * own.x[2], 8 * own.x[1], 8 * own.x[0]));
    const glia_predictions *found =
        keep_predictions(glia_model_predict_probabilities(model, row, &error));
    assert_near(found->probabilities[1], 1 / (1 + expf(own.y[0] - own.y[1])), 1e-5);
    assert_string_equal(found->labels[0], own.y[1] > own.y[0] ? "yes" : "no");
    options.classes = "a,b,c";
    assert_fails(glia_model_import(context, path, &options, &error), GLIA_ERROR_ARGUMENT,
                 "2 classes, but 3 labels");
    assert_fails(glia_model_import(context, FIXTURES "fann-0.net", &options, &error),
                 GLIA_ERROR_ARGUMENT, "only to ONNX");
}

TEST(a_plain_export_of_glias_comes_back_with_its_names) {
    need_onnx();
    for (size_t classes = 2; classes <= 3; classes++) {
        const glia_data *data =
            csv(text_of("a,b,y\n1,50,u\n2,,v\n4,70,%s\n3,20,u\n", classes > 2 ? "w" : "v"));
        const glia_model *model = mlp(data, "layers=6:silu,layernorm,4:tanh epochs=25");
        const glia_data *rows = csv("y,b,a\nu,30,2\nv,60,\n");
        assert_ok(glia_model_export(model, "own.onnx", NULL, &error));
        assert_near(evaluate(import("own.onnx"), rows)->log_loss, evaluate(model, rows)->log_loss,
                    1e-5);
    }
}

TEST(what_glia_cannot_run_exactly_is_refused_by_name) {
    need_onnx();
    const char *const cases[][2] = {{"refused-residual.onnx", "branch"},
                                    {"refused-groups.onnx", "Conv: glia cannot run a grouped"},
                                    {"refused-operator.onnx", "node 2, Floor"},
                                    {"refused-shortcut.net", "shortcut network"},
                                    {"rows.py", "not a glia model, nor one of"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(glia_model_import(context, text_of(FIXTURES "%s", cases[i][0]), NULL, &error),
                     GLIA_ERROR_FORMAT, cases[i][1]);
    const char *const edits[][4] = {
        {"fann-0.net", "(5, 3,", "(5, 5,", "layer 3 has mixed activations"},
        {"fann-0.net", "FLO", "FIX", "not FANN_FIX_2.1"},
        {"libsvm-two.model", "rbf", "precomputed", "line 2: glia reads linear"},
        {"libsvm-two.model", "SV\n", "SV\n1 2:x\n", "line 10: \"x\" is not a finite"},
        {"libsvm-two.model", "svm_type", "solver_type", "LIBLINEAR"}};
    for (size_t i = 0; i < COUNT(edits); i++)
        assert_fails(
            glia_model_import(context,
                              edited(text_of(FIXTURES "%s", edits[i][0]), edits[i][1], edits[i][2]),
                              NULL, &error),
            GLIA_ERROR_FORMAT, edits[i][3]);
}

TEST(external_weights_are_read_only_from_the_models_own_folder) {
    need_onnx();
    size_t size;
    size_t weights_size;
    char *model = read_bytes(FIXTURES "torch-new-plain.onnx", &size);
    const char *weights = read_bytes(FIXTURES "torch-new-plain.onnx.data", &weights_size);
    const char *beside = "in/torch-new-plain.onnx.data";
    assert_int_equal(mkdir("in", 0777), 0);
    write_bytes("in/m.onnx", model, size);
    assert_fails(glia_model_import(context, "in/m.onnx", NULL, &error), GLIA_ERROR_IO,
                 "torch-new-plain.onnx.data");
    write_bytes(beside, weights, weights_size - 1);
    assert_fails(glia_model_import(context, "in/m.onnx", NULL, &error), GLIA_ERROR_FORMAT,
                 "is cut off");
    write_bytes("ch-new-plain.onnx.data", weights, weights_size);
    assert_true(remove(beside) == 0 && symlink("../ch-new-plain.onnx.data", beside) == 0);
    assert_fails(glia_model_import(context, "in/m.onnx", NULL, &error), GLIA_ERROR_FORMAT,
                 "inside the model's own folder");
    for (char *at; (at = memmem(model, size, "torch-new-plain.onnx.data", 25));)
        at[0] = at[1] = '.', at[2] = '/';
    assert_fails(glia_model_import(context, write_bytes("in/m.onnx", model, size), NULL, &error),
                 GLIA_ERROR_FORMAT, "inside the model's own folder");
    assert_true(remove(beside) == 0 && remove("in/m.onnx") == 0);
}

TEST(a_file_that_is_cut_off_is_refused_and_a_changed_one_does_no_harm) {
    const char *const names[] = {"fann-scaled.net",           "libsvm-four-likely.model",
                                 "libsvm-three-sparse.model", "torch-13-smooth.onnx",
                                 "torch-old-colour.onnx",     "keras-colour.onnx",
                                 "tensorflow-signal.onnx",    "sklearn-binary.onnx"};
    for (size_t i = 0; i < COUNT(names); i++) {
        size_t size;
        char *bytes = read_bytes(text_of(FIXTURES "%s", names[i]), &size);
        for (size_t trial = 0; trial < 150; trial++) {
            assert_null(glia_model_import(context, write_bytes("cut", bytes, below(size - 30)),
                                          NULL, NULL));
            const size_t at = below(size);
            const char kept = bytes[at];
            bytes[at] = (char)(i < 3 ? "0123456789 -\n"[below(13)] : (int)below(128));
            glia_model *model =
                glia_model_import(context, write_bytes("changed", bytes, size), NULL, NULL);
            glia_runner *runner = model ? glia_runner_new(model, &error) : NULL;
            if (model)
                assert_non_null(glia_runner_run(
                    runner, zeroed(glia_model_describe(model).inputs, sizeof(float))));
            glia_runner_free(runner);
            glia_model_free(model);
            bytes[at] = kept;
        }
    }
}

RUN_TESTS(CASE(fann_networks_give_the_answers_of_fann_run),
          CASE(a_fann_file_may_have_decimal_commas_windows_lines_and_fewer_keys),
          CASE(libsvm_models_give_the_answers_of_svm_predict),
          CASE(a_libsvm_decision_of_zero_goes_to_the_second_label),
          CASE(onnx_models_give_their_makers_answers_and_can_be_saved_and_trained),
          CASE(they_become_the_layers_that_one_would_write),
          CASE(options_say_what_the_file_does_not),
          CASE(a_plain_export_of_glias_comes_back_with_its_names),
          CASE(what_glia_cannot_run_exactly_is_refused_by_name),
          CASE(external_weights_are_read_only_from_the_models_own_folder),
          CASE(a_file_that_is_cut_off_is_refused_and_a_changed_one_does_no_harm))
