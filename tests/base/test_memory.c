/* Every allocation may fail, and training takes no more memory than it should. */
#include "support/support.h"

/* From a file to scores and back through a checkpoint and a model file. */
static bool do_everything(const glia_options *options) {
    glia_data *data = glia_data_read(context, "table.csv", NULL, &error);
    glia_model *model = data ? glia_fit_mlp(data, options, &error) : NULL;
    glia_model *loaded = model && glia_model_save(model, "m.glia", &error)
                             ? glia_model_load(context, "m.glia", &error)
                             : NULL;
    glia_scores *scores = loaded ? glia_model_evaluate(loaded, data, &error) : NULL;
    glia_runner *runner = scores ? glia_runner_new(loaded, &error) : NULL;
    glia_trainer *trainer = runner ? glia_trainer_new(loaded, NULL, &error) : NULL;
    const float row[] = {1, 0};
    float outputs[2];
    const bool ok = trainer && glia_runner_run_batch(runner, row, 1, outputs, &error) &&
                    glia_trainer_forward(trainer, row, 1, &error) &&
                    glia_model_train(model, data, options_of("epochs=1"), &error);
    glia_trainer_free(trainer);
    glia_runner_free(runner);
    glia_scores_free(scores);
    glia_model_free(loaded);
    glia_model_free(model);
    glia_data_free(data);
    return ok;
}

static glia_fitter *fit_kind;

static bool fit_and_look(const glia_options *options) {
    glia_data *data = glia_data_read(context, "table.csv", NULL, &error);
    glia_model *model = data ? fit_kind(data, options, &error) : NULL;
    const bool has_centres =
        fit_kind == glia_fit_som || fit_kind == glia_fit_rbf || fit_kind == glia_fit_mlp ||
        (fit_kind == glia_fit_svm && options->solver != GLIA_SOLVER_COORDINATE);
    const bool has_code = fit_kind == glia_fit_autoencoder;
    glia_coefficients *coefficients =
        model && !has_code && !has_centres ? glia_model_coefficients(model, &error) : NULL;
    glia_codebook *codebook = model && has_centres ? glia_model_codebook(model, &error) : NULL;
    glia_map *map =
        codebook && fit_kind == glia_fit_som ? glia_model_map(model, data, &error) : NULL;
    glia_model *decoder = model && has_code ? glia_model_decoder(model, &error) : NULL;
    glia_scores *scores = coefficients || decoder || map || (codebook && fit_kind != glia_fit_som)
                              ? glia_model_evaluate(model, data, &error)
                              : NULL;
    const bool ok = scores != NULL;
    glia_scores_free(scores);
    glia_map_free(map);
    glia_codebook_free(codebook);
    glia_model_free(decoder);
    glia_coefficients_free(coefficients);
    glia_model_free(model);
    glia_data_free(data);
    return ok;
}

static bool build_logic(const glia_options *options) {
    (void)options;
    glia_model *formula = glia_logic_formula(context, "a & !b | c", "a,b,c", &error);
    glia_model *gate = formula ? glia_logic_gate(context, GLIA_GATE_OR, 3, &error) : NULL;
    const bool ok = gate != NULL;
    glia_model_free(gate);
    glia_model_free(formula);
    return ok;
}

static void fail_each_allocation(bool (*job)(const glia_options *options),
                                 const glia_options *options) {
    const size_t blocks = allocated.live_blocks;
    const size_t before = allocated.calls;
    assert_ok(job(options));
    const size_t calls = allocated.calls - before;
    assert_true(calls > (job == do_everything ? 100 : 20));
    for (size_t i = 1; i <= calls; i++) {
        allocated.failing_call = allocated.calls + i;
        assert_fails(job(options), GLIA_ERROR_MEMORY, "out of memory");
        assert_int_equal(allocated.live_blocks, blocks);
    }
}

TEST(each_allocation_can_fail_without_a_leak) {
    write_text("table.csv", "x,kind,y\n1,\"a\"\"\",no\n2,b,yes\n,b,no\n4,c,yes\n5,c,no\n6,b,yes\n");
    fail_each_allocation(do_everything,
                         options_of("epochs=2 layers=3:maxout,dropout:0.1 validation=0.3 "
                                    "class-weights=balanced checkpoint=c.glia"));
    fail_each_allocation(do_everything, options_of("resume=c.glia"));
}

TEST(each_allocation_of_the_classic_models_can_fail_too) {
    const struct {
        glia_fitter *function;
        const char *settings;
    } kinds[] = {{glia_fit_linear, ""},
                 {glia_fit_logistic, "epochs=2"},
                 {glia_fit_adaline, "epochs=1"},
                 {glia_fit_perceptron, "epochs=1 variant=averaged"},
                 {glia_fit_som, "grid=3x3 clusters=2 epochs=1"},
                 {glia_fit_som, "neighborhood=mexican-hat epochs=1"},
                 {glia_fit_rbf, "centers=3 init=class-k-means width=1"},
                 {glia_fit_rbf, "centers=all l2=0"},
                 {glia_fit_svm, "probabilities=yes nu=0.2"},
                 {glia_fit_svm, "solver=coordinate"},
                 {glia_fit_svm, "solver=sgd epochs=1"},
                 {glia_fit_mlp, "layers=rbf:2 epochs=1"},
                 {glia_fit_hebb, "task=reconstruction"},
                 {glia_fit_autoencoder, "epochs=1 optimizer=rprop layers=2"}};
    write_text("table.csv", "4 2 1\n0 0 0\n0 1 1\n1 0 1\n1 1 1\n");
    for (size_t i = 0; i < COUNT(kinds); i++) {
        fit_kind = kinds[i].function;
        fail_each_allocation(fit_and_look, options_of(kinds[i].settings));
    }
    write_text("table.csv", "1 2:1\n2 40:3\n3 1:1\n");
    fit_kind = glia_fit_svm;
    fail_each_allocation(fit_and_look, options_of(""));
    fail_each_allocation(fit_and_look, options_of("solver=sgd epochs=1 batch=1"));
    fail_each_allocation(build_logic, NULL);
}

TEST(a_map_never_holds_rows_by_units) {
    enum { ROWS = 20000, UNITS = 2500 };
    fit(glia_fit_som, blobs(context, ROWS, 4, 4, 1), "grid=50x50 epochs=1 clusters=3");
    assert_true(allocated.peak_bytes < 40 * (size_t)ROWS + 1500 * (size_t)UNITS);
}

TEST(training_holds_the_parameters_their_moments_and_one_batch) {
    enum { ROWS = 20000, WIDTH = 200, UNITS = 256 };
    const glia_data *data = blobs(context, ROWS, WIDTH, 4, 1);
    const size_t parameters = sizeof(float) * (WIDTH + 16) * UNITS;
    const size_t row = sizeof(float) * (WIDTH + 2 * UNITS + 100);
    const size_t row_numbers = 3 * sizeof(uint32_t) * ROWS;
    mlp(data, "layers=256 epochs=1 batch=64");
    assert_true(allocated.peak_bytes < 3 * parameters + 64 * row + row_numbers + 150000);
    /* A full batch goes through in parts, and gathers a gradient for each of 32 shards. The first
     * model is still held. */
    mlp(data, "layers=256 epochs=1 batch=full");
    assert_true(allocated.peak_bytes < (5 + 31) * parameters + 512 * row + row_numbers + 150000);
}

RUN_TESTS(CASE(each_allocation_can_fail_without_a_leak),
          CASE(each_allocation_of_the_classic_models_can_fail_too),
          CASE(a_map_never_holds_rows_by_units),
          CASE(training_holds_the_parameters_their_moments_and_one_batch))
