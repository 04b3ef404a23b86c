/* Each allocation, thread and write fails in turn. That gives an error, no leak and no damaged
 * file. */
#include "support/support.h"

#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

/* What a job works on. */
static const char *path;
static const glia_data *data;
static const glia_model *model;
static const glia_options *options;
static glia_fitter *fitter;

typedef bool job(void);

/* Frees a call's result, and yields whether there was one. */
#define MADE(kind, call) (result = (call), glia_##kind##_free(result), result != NULL)
static void *result;

static bool reading(void) {
    glia_read_options how = glia_read_options_default();
    how.keep = strstr(path, "csv/plain") ? "b" : NULL;
    how.encoding = how.keep ? "latin1" : NULL;
    how.missing = "-";
    return MADE(data, glia_data_read(context, path, &how, &error));
}

static bool fitting(void) {
    return MADE(model, fitter(data, options, &error));
}

static bool validating(void) {
    glia_cv_options how = glia_cv_options_default();
    how.folds = 2;
    how.search = "l2=1|2";
    return MADE(cv_results, glia_cross_validate(glia_fit_logistic, data, options, &how, &error));
}

static bool forecasting(void) {
    glia_forecast_options how = glia_forecast_options_default();
    how.target = "a";
    how.window = 2;
    return MADE(forecast, glia_forecast_series(glia_fit_linear, data, NULL, &how, &error));
}

static bool building(void) {
    return MADE(model, glia_logic_formula(context, "a & !b | c", "a,b,c", &error)) &&
           MADE(model, glia_logic_gate(context, GLIA_GATE_OR, 3, &error)) &&
           MADE(model, glia_logic_table(context, (const bool[]){true, false}, 1, 1, &error));
}

static bool own_loop(void) {
    const float rows[] = {1, 0, 0, 1};
    glia_model *own = glia_model_new(context, 2, "3:maxout,batchnorm,dropout:0.1,1", NULL, &error);
    glia_trainer *trainer = own ? glia_trainer_new(own, NULL, &error) : NULL;
    const bool ok = trainer && glia_trainer_learn(trainer, rows, rows, 2, NULL, &error) &&
                    glia_trainer_forward(trainer, rows, 2, &error) &&
                    glia_trainer_backward(trainer, rows, NULL, &error) &&
                    glia_model_train(own, data, options, &error);
    glia_trainer_free(trainer);
    glia_model_free(own);
    return ok;
}

static bool importing(void) {
    return MADE(model, glia_model_import(context, path, NULL, &error));
}

static bool looking(void) {
    const glia_model_info info = glia_model_describe(model);
    const bool has_centres = strstr(glia_model_layer(model, 0).text, "kernel") || info.is_map;
    float cells[100] = {0};
    glia_runner *runner = glia_runner_new(model, &error);
    const bool ok = runner && glia_runner_run_batch(runner, cells, 1, cells + 50, &error);
    glia_runner_free(runner);
    return ok &&
           (!info.has_coefficients || MADE(coefficients, glia_model_coefficients(model, &error))) &&
           (!has_centres || MADE(codebook, glia_model_codebook(model, &error))) &&
           (strcmp(info.kind, "autoencoder") != 0 ||
            MADE(model, glia_model_decoder(model, &error)));
}

static bool exporting(void) {
    return glia_model_export(model, path, NULL, &error);
}

static bool reporting(void) {
    return glia_plot_report(model, data, path, NULL, &error);
}

static bool predicting(void) {
    glia_predictions *found = glia_model_predict(model, data, &error);
    const bool ok = found && glia_predictions_save(found, NULL, path, &error);
    glia_predictions_free(found);
    return ok;
}

static void release_paths(void *paths) {
    globfree(paths);
}

static const glob_t *find(const char *pattern) {
    glob_t *paths = zeroed(1, sizeof *paths);
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, paths), 0);
    keep(paths, release_paths);
    return paths;
}

static const char older[] = "/* Written by glia, or a C export would not replace it. */";

/* Puts something else in place of the job's output, which a failure must leave alone. */
static void guard_output(void) {
    write_text(path, older);
}

static void check_output(void) {
    const void *mark = keeping_mark();
    assert_string_equal(read_bytes(path, NULL), older);
    assert_int_equal(glob("*.tmp", 0, NULL, zeroed(1, sizeof(glob_t))), GLOB_NOMATCH);
    release_since(mark);
}

static void fail_each_allocation(job *run, bool writes) {
    const size_t blocks = allocated.live_blocks;
    const size_t before = allocated.calls;
    assert_ok(run());
    const size_t calls = allocated.calls - before;
    assert_true(calls > 0);
    if (writes)
        guard_output();
    for (size_t i = 1; i <= calls; i++) {
        allocated.failing_call = allocated.calls + i;
        error.code = GLIA_OK;
        if (run() || error.code != GLIA_ERROR_MEMORY || !strstr(error.message, "out of memory"))
            STOP("allocation %zu of %zu gave status %d: %s", i, calls, error.code, error.message);
        assert_int_equal(allocated.live_blocks, blocks);
        if (writes)
            check_output();
    }
    allocated.failing_call = 0;
}

static const glia_data *table(void) {
    const char *text = "a,when,colour,kind\n";
    for (size_t row = 0; row < 24; row++)
        text = text_of("%s%.3f,2024-01-%02zu,%s,k%zu\n", text, uniform(0, 1) + (double)(row % 3),
                       row + 1, row % 5 ? "red" : "blue", row % 3);
    return csv(text);
}

TEST(allocations_fail_in_reading_and_importing) {
    const glob_t *files =
        find(TESTS_FOLDER "/fuzz/cases/{csv/plain,csv/dressed,arff/plain,libsvm/plain,libsvm/"
                          "lists,fann/xor,idx/images,npy/text,npy/fortran}");
    for (size_t i = 0; i < files->gl_pathc; i++) {
        path = files->gl_pathv[i];
        fail_each_allocation(reading, false);
    }
    files = find(
        HAS_ONNX ? TESTS_FOLDER "/exchange/fixtures/"
                                "{fann-scaled.net,libsvm-four-likely.model,libsvm-three-sparse."
                                "model,sklearn-words.onnx,keras-smooth.onnx,torch-new-colour.onnx}"
                 : TESTS_FOLDER "/exchange/fixtures/{fann-scaled.net,libsvm-four-likely.model}");
    for (size_t i = 0; i < files->gl_pathc; i++) {
        path = files->gl_pathv[i];
        fail_each_allocation(importing, false);
    }
}

static void fail_in_fit(glia_fitter *function, const char *settings) {
    fitter = function;
    options = options_of(settings);
    fail_each_allocation(fitting, false);
}

TEST(allocations_fail_in_fitting_each_kind) {
    data = table();
    fail_in_fit(glia_fit_mlp,
                "layers=bins:2,3 epochs=2 validation=0.3 class-weights=balanced checkpoint=c.glia");
    fail_in_fit(glia_fit_mlp, "resume=c.glia");
    fail_in_fit(glia_fit_mlp, "layers=rbf:2 epochs=1 validation=0.3 refit=yes batch=full");
    fail_in_fit(glia_fit_linear, "target=a");
    fail_in_fit(glia_fit_logistic, "epochs=2");
    fail_in_fit(glia_fit_adaline, "epochs=1");
    fail_in_fit(glia_fit_hebb, "");
    fail_in_fit(glia_fit_perceptron, "epochs=1 variant=averaged associations=3");
    fail_in_fit(glia_fit_som, "grid=3x3 clusters=2 epochs=1");
    fail_in_fit(glia_fit_som, "target=kind neighborhood=mexican-hat epochs=1");
    fail_in_fit(glia_fit_rbf, "centers=3 init=class-k-means");
    fail_in_fit(glia_fit_rbf, "centers=all l2=0 epochs=1");
    fail_in_fit(glia_fit_svm, "probabilities=yes nu=0.2");
    fail_in_fit(glia_fit_svm, "solver=coordinate");
    fail_in_fit(glia_fit_svm, "solver=sgd epochs=1");
    fail_in_fit(glia_fit_svm, "target=a");
    fail_in_fit(glia_fit_svm, "task=one-class");
    fail_in_fit(glia_fit_autoencoder, "epochs=1 optimizer=rprop layers=2");
    options = options_of("epochs=1");
    fail_each_allocation(validating, false);
    fail_each_allocation(forecasting, false);
    fail_each_allocation(building, false);
    data = blobs(context, 8, 2, 2, 1);
    fail_each_allocation(own_loop, false);
    data = blobs(context, 8, 16, 2, 1);
    fail_in_fit(glia_fit_cnn, "shape=4x4 layers=conv:2:3,batchnorm,maxpool:2 shift=1 epochs=1");
    data = csv("a,b\n1,0\n0,1\n");
    fail_in_fit(glia_fit_hebb, "task=reconstruction");
    data = csv("1 2:1\n2 40:3\n3 1:1\n");
    fail_in_fit(glia_fit_svm, "");
    fail_in_fit(glia_fit_svm, "solver=sgd epochs=1 batch=1");
}

TEST(allocations_fail_in_loading_saving_and_exporting_each_kind) {
    const glob_t *files = find(TESTS_FOLDER "/model/fixtures/*.glia");
    const char *const outputs[] = {"out.glia", "out.c", "out.onnx"};
    for (size_t i = 0; i < files->gl_pathc; i++) {
        path = files->gl_pathv[i];
        model = keep_model(glia_model_load(context, path, &error));
        fail_each_allocation(importing, false);
        fail_each_allocation(looking, false);
        for (size_t k = 0; k < (HAS_ONNX ? 3 : 2); k++) {
            path = outputs[k];
            fail_each_allocation(exporting, true);
        }
    }
}

TEST(allocations_fail_in_predicting_and_drawing) {
    path = "page";
    data = blobs(context, 12, 2, 2, 1);
    model = fit(glia_fit_som, data, "grid=2x2 epochs=2");
    fail_each_allocation(predicting, true);
    fail_each_allocation(reporting, true);
    model = fit(glia_fit_linear, data, "");
    fail_each_allocation(reporting, true);
}

/* The linker sends glia's calls here. Each countdown fails the call that takes it to zero. */
static size_t threads_left;
static size_t steps_left;

static bool fails(size_t *left) {
    errno = EIO;
    return *left > 0 && --*left == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
__typeof__(pthread_create) __real_pthread_create;
__typeof__(pthread_create) __wrap_pthread_create;
__typeof__(rename) __real_rename;
__typeof__(rename) __wrap_rename;
int __wrap_fsync(int descriptor);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *settings, void *(*run)(void *),
                          void *argument) {
    return fails(&threads_left) ? EAGAIN : __real_pthread_create(thread, settings, run, argument);
}

int __wrap_rename(const char *from, const char *to) {
    return fails(&steps_left) ? -1 : __real_rename(from, to);
}

int __wrap_fsync(int descriptor) {
    (void)descriptor;
    return fails(&steps_left) ? -1 : 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

TEST(the_caller_does_the_work_of_threads_that_cannot_start) {
    const char *const settings[] = {"layers=200 epochs=1 batch=256",
                                    "layers=8 epochs=1 batch=1 optimizer=sgd"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        const glia_model *whole = mlp(blobs(context, 3000, 100, 3, 1), settings[i]);
        for (size_t failing = 1; failing <= 3; failing++) {
            threads_left = failing;
            assert_true(same_file(
                whole, mlp(blobs(context_with_threads(4), 3000, 100, 3, 1), settings[i])));
            assert_int_equal(threads_left, 0);
        }
    }
}

/* The disk fills at each eighth of the file, and then the sync and the renaming fail. */
static void fail_each_write(job *run, const char *output) {
    struct rlimit usual;
    size_t size;
    path = output;
    assert_ok(run());
    read_bytes(path, &size);
    guard_output();
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < 10; i++) {
        steps_left = i < 8 ? 0 : i - 7;
        setrlimit(RLIMIT_FSIZE,
                  &(struct rlimit){i < 8 ? size * i / 8 : usual.rlim_cur, usual.rlim_max});
        const bool ok = run();
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_true(!ok && error.code == GLIA_ERROR_IO);
        assert_contains(error.message, "cannot write");
        check_output();
    }
}

TEST(writes_fail_and_leave_the_older_file) {
    data = blobs(context, 50, 2, 2, 1);
    model = mlp(data, "layers=30 epochs=2");
    fail_each_write(exporting, "out.glia");
    fail_each_write(exporting, "out.c");
    if (HAS_ONNX)
        fail_each_write(exporting, "out.onnx");
    fail_each_write(predicting, "answers.csv");
    fail_each_write(reporting, "page");
    fitter = glia_fit_mlp;
    options = options_of("layers=3 epochs=1 checkpoint=state");
    fail_each_write(fitting, "state");
}

RUN_TESTS(CASE(allocations_fail_in_reading_and_importing),
          CASE(allocations_fail_in_fitting_each_kind),
          CASE(allocations_fail_in_loading_saving_and_exporting_each_kind),
          CASE(allocations_fail_in_predicting_and_drawing),
          CASE(the_caller_does_the_work_of_threads_that_cannot_start),
          CASE(writes_fail_and_leave_the_older_file))
