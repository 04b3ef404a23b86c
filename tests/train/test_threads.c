/* Trainings beside each other in one process, and after a fork. */
#include "support/support.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct training {
    glia_fitter *function;
    const glia_options *options;
    const glia_data *data;
    glia_model *model;
    pthread_t thread;
} training;

static void *train(void *argument) {
    training *own = argument;
    own->model = own->function(own->data, own->options, NULL);
    return NULL;
}

TEST(trainings_at_once_give_the_models_that_they_give_alone) {
    glia_context *const contexts[] = {context, NULL, context_with_threads(16)};
    for (size_t k = 0; k < COUNT(contexts); k++) {
        const glia_data *data = blobs(contexts[k], 1500, 36, 3, 2);
        training all[] = {
            {.function = glia_fit_mlp, .options = options_of("layers=100 epochs=1 batch=256")},
            {.function = glia_fit_mlp,
             .options = options_of("layers=8 epochs=2 batch=1 optimizer=sgd")},
            {.function = glia_fit_cnn, .options = options_of("shape=6x6 layers=conv:8:3 epochs=1")},
            {.function = glia_fit_som, .options = options_of("grid=8x8 epochs=2")},
            {.function = glia_fit_svm, .options = options_of("")}};
        for (training *own = all; own < all + COUNT(all); own++) {
            own->data = data;
            assert_int_equal(pthread_create(&own->thread, NULL, train, own), 0);
        }
        for (training *own = all; own < all + COUNT(all); own++)
            pthread_join(own->thread, NULL);
        for (training *own = all; own < all + COUNT(all); own++)
            assert_true(same_file(keep_model(own->model),
                                  keep_model(own->function(data, own->options, &error))));
    }
}

TEST(a_child_trains_as_its_parent_did) {
    const char *const settings[] = {"layers=200 epochs=1 batch=256",
                                    "layers=8 epochs=1 batch=1 optimizer=sgd"};
    const glia_data *data = blobs(context, 3000, 100, 3, 1);
    for (size_t i = 0; i < COUNT(settings); i++) {
        const glia_model *parents = mlp(data, settings[i]);
        const pid_t child = fork();
        if (child == 0)
            _exit(!same_file(parents, mlp(data, settings[i])));
        int status = -1;
        waitpid(child, &status, 0);
        assert_int_equal(status, 0);
    }
}

RUN_TESTS(CASE(trainings_at_once_give_the_models_that_they_give_alone),
          CASE(a_child_trains_as_its_parent_did))
