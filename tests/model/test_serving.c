/* Runners, and predictions as CSV. */
#include "support/support.h"

#include <pthread.h>

enum { ROWS = 700, WIDTH = 40, CLASSES = 5 };

static glia_model *served(const char *layers) {
    return mlp(blobs(context, 100, WIDTH, CLASSES, 2), text_of("epochs=2 layers=%s", layers));
}

static float *run_batch(const glia_model *model, const float *inputs, size_t rows) {
    float *outputs = zeroed(rows * glia_model_describe(model).outputs, sizeof *outputs);
    assert_ok(glia_runner_run_batch(keep_runner(glia_runner_new(model, &error)), inputs, rows,
                                    outputs, &error));
    return outputs;
}

TEST(a_row_alone_gets_its_answer_from_a_batch) {
    const char *const networks[] = {
        "", "70,dropout:0.5,33:tanh", "400,400",
        "conv:90:3,dropout:0.1,conv:20:3,maxpool:2,dropout:0.1,9 shape=5x8x1"};
    const float *inputs = random_floats((size_t)ROWS * WIDTH, -2, 2);
    for (size_t i = 0; i < COUNT(networks); i++) {
        const glia_model *model = served(networks[i]);
        const float *batch = run_batch(model, inputs, ROWS);
        const glia_predictions *answers = predict(model, wrap(inputs, NULL, ROWS, WIDTH, 0));
        glia_runner *runner = keep_runner(glia_runner_new(model, &error));
        assert_memory_equal(batch, answers->probabilities, sizeof(float) * ROWS * CLASSES);
        const size_t calls = allocated.calls;
        for (size_t row = 0; row < ROWS; row++) {
            const float *alone = glia_runner_run(runner, inputs + row * WIDTH);
            for (size_t k = 0; k < CLASSES; k++)
                assert_near(alone[k], batch[row * CLASSES + k], 1e-5);
            assert_string_equal(glia_runner_classify(runner, inputs + row * WIDTH),
                                answers->labels[row]);
        }
        assert_int_equal(allocated.calls, calls);
    }
}

TEST(threads_that_share_out_a_batch_change_no_bit) {
    const float *inputs = random_floats((size_t)ROWS * WIDTH, -2, 2);
    const glia_model *model = served("400,400");
    const size_t counts[] = {2, 3, 65, 97, 257, ROWS};
    assert_ok(glia_model_save(model, "shared.glia", &error));
    for (size_t threads = 1; threads < 8; threads += 2) {
        const glia_model *own =
            keep_model(glia_model_load(context_with_threads(threads), "shared.glia", &error));
        for (size_t i = 0; i < COUNT(counts); i++)
            assert_memory_equal(run_batch(own, inputs, counts[i]),
                                run_batch(model, inputs, counts[i]),
                                counts[i] * CLASSES * sizeof(float));
    }
}

TEST(a_runner_takes_categories_and_missing_values) {
    const glia_model *model = mlp(csv("a,kind,b,y\n1,p,2,10\n2,q,1,20\n3,r,5,35\n"), "epochs=9");
    const glia_predictions *expected = predict(model, csv("a,kind,b\n,r,4\n2,new,1\n"));
    const float rows[] = {NAN, glia_model_category(model, 1, "r"),   4,
                          2,   glia_model_category(model, 1, "new"), 1};
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    assert_true(isnan(rows[4]) && isnan(glia_model_category(model, 0, "r")));
    assert_near(*glia_runner_run(runner, rows), expected->values[0], 1e-4);
    assert_near(run_batch(model, rows, 2)[1], expected->values[1], 1e-4);
    assert_near(*glia_runner_run(runner, (const float[]){2, 1e9F, 1}), expected->values[1], 1e-4);
    assert_null(glia_runner_classify(runner, rows));
}

typedef struct server {
    pthread_t thread;
    const glia_model *model; /* NULL loads its own. */
    const float *inputs;
    float outputs[ROWS * CLASSES];
    bool ok;
} server;

static void *serve(void *argument) {
    server *self = argument;
    glia_model *own = self->model ? NULL : glia_model_load(NULL, "shared.glia", NULL);
    glia_runner *runner = glia_runner_new(own ? own : self->model, NULL);
    self->ok = runner && glia_runner_run_batch(runner, self->inputs, ROWS, self->outputs, NULL);
    for (size_t row = 0; self->ok && row < ROWS; row++)
        self->ok = fabsf(*glia_runner_run(runner, self->inputs + row * WIDTH) -
                         self->outputs[row * CLASSES]) < 1e-5F;
    glia_runner_free(runner);
    glia_model_free(own);
    return NULL;
}

TEST(eight_threads_share_a_model_or_load_one_file) {
    const glia_model *model = served("64,64");
    const float *inputs = random_floats((size_t)ROWS * WIDTH, -2, 2);
    const float *serial = run_batch(model, inputs, ROWS);
    server *servers = zeroed(16, sizeof *servers);
    assert_ok(glia_model_save(model, "shared.glia", &error));
    for (size_t i = 0; i < 16; i++) {
        servers[i] = (server){.model = i < 8 ? model : NULL, .inputs = inputs};
        assert_int_equal(pthread_create(&servers[i].thread, NULL, serve, &servers[i]), 0);
    }
    for (size_t i = 0; i < 16; i++)
        pthread_join(servers[i].thread, NULL);
    for (size_t i = 0; i < 16; i++) {
        assert_true(servers[i].ok);
        assert_memory_equal(servers[i].outputs, serial, sizeof servers[i].outputs);
    }
}

static const char *csv_of(const glia_predictions *predictions) {
    assert_ok(glia_predictions_save(predictions, NULL, "out.csv", &error));
    return read_bytes("out.csv", NULL);
}

TEST(labels_stay_text_in_a_spreadsheet) {
    const glia_data *data = csv("x,y\n1,=1+1\n2,\"a,\"\"b\"\"\"\n3,+\n4,-2\n5,@x\n");
    const glia_model *model = mlp(data, "");
    assert_string_equal(csv_of(keep_predictions(glia_model_predict(model, data, &error))),
                        "prediction\n'=1+1\n\"a,\"\"b\"\"\"\n+\n-2\n'@x\n");
    assert_contains(csv_of(predict(model, data)),
                    "prediction,p_+,p_-2,p_=1+1,p_@x,\"p_a,\"\"b\"\"\"\n");
}

TEST(several_targets_get_a_column_each_with_the_digits_that_they_need) {
    const glia_data *data =
        csv("x,near,far\n1,0.25,1000000000.25\n2,0.5,1000000000.75\n3,0.75,1000000000.5\n");
    assert_string_equal(
        csv_of(predict(mlp(data, "target=near,far epochs=0 init-range=0"), csv("x\n1\n"))),
        "prediction_near,prediction_far\n0.5,1000000000.5\n");
    assert_string_equal(
        csv_of(predict(mlp(csv("x,a,b\n1,n,0\n2,y,1\n"), "target=a,b epochs=0 init-range=0"),
                       csv("x\n1\n"))),
        "prediction_a,prediction_b,p_a_n,p_a_y,p_b_0,p_b_1\nn,0,0.5,0.5,0.5,0.5\n");
}

RUN_TESTS(CASE(a_row_alone_gets_its_answer_from_a_batch),
          CASE(threads_that_share_out_a_batch_change_no_bit),
          CASE(a_runner_takes_categories_and_missing_values),
          CASE(eight_threads_share_a_model_or_load_one_file),
          CASE(labels_stay_text_in_a_spreadsheet),
          CASE(several_targets_get_a_column_each_with_the_digits_that_they_need))
