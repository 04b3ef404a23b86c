/* FANN's side of the benchmark. SIZES lists every layer, as in 16,64,26.
 *
 *   fann_worker predict DATA SIZES SEED      fann_run, which has no accuracy to report
 *   fann_worker online DATA SIZES SEED       fann_train
 *   fann_worker race FILE SIZES EPOCHS SEED  fann_train_epoch, with the mean squared error
 *
 * FANN 2.2 has neither ReLU nor softmax, so it keeps its default, the stepwise sigmoid, which is
 * the fastest of its non-linear activations. */
#include "timing.h"

#include <floatfann.h>
#include <stdbool.h>
#include <string.h>

static struct fann *new_network(char *sizes, const char *seed) {
    enum { MOST_LAYERS = 16 };
    unsigned list[MOST_LAYERS];
    unsigned count = 0;
    for (char *size; count < MOST_LAYERS && (size = strsep(&sizes, ","));)
        list[count++] = (unsigned)strtoul(size, NULL, 10);
    struct fann *network = fann_create_standard_array(count, list);
    require(network != NULL, "FANN could not make the network");
    srand((unsigned)strtoul(seed, NULL, 10) + 1);
    fann_randomize_weights(network, -0.1F, 0.1F);
    return network;
}

static void predict(struct fann *network, char **argv) {
    const labelled test = read_labelled(argv[2], "test_x", "test_y");
    size_t rows = 0;
    const double start = seconds_now();
    for (; seconds_now() - start < measuring_seconds; rows += test.rows)
        for (size_t row = 0; row < test.rows; row++)
            fann_run(network, test.inputs + row * test.width);
    printf("%f nan\n", (double)rows / (seconds_now() - start));
    free_labelled(test);
}

static void learn_online(struct fann *network, char **argv) {
    const labelled set = read_labelled(argv[2], "train_x", "train_y");
    const labelled test = read_labelled(argv[2], "test_x", "test_y");
    const size_t units = fann_get_num_output(network);
    float *targets = unit_targets(set, units);
    const double start = seconds_now();
    for (size_t step = 0, row = 0; step < online_steps(set);
         step++, row = row + 1 < set.rows ? row + 1 : 0)
        fann_train(network, set.inputs + row * set.width, targets + row * units);
    const double seconds = seconds_now() - start;
    size_t right = 0;
    for (size_t row = 0; row < test.rows; row++)
        right +=
            class_of(fann_run(network, test.inputs + row * test.width), units) == test.classes[row];
    printf("%f %f\n", (double)online_steps(set) / seconds, (double)right / (double)test.rows);
    free(targets);
    free_labelled(set);
    free_labelled(test);
}

/* Its default training, iRPROP-, with tanh in the hidden layers and Nguyen and Widrow's start, as
 * in its examples. */
static void race(struct fann *network, char **argv) {
    struct fann_train_data *data = fann_read_train_from_file(argv[2]);
    const size_t epochs = strtoul(argv[4], NULL, 10);
    require(data != NULL, argv[2]);
    fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC_STEPWISE);
    fann_init_weights(network, data);
    float error = 0;
    const double start = seconds_now();
    for (size_t epoch = 0; epoch < epochs; epoch++)
        error = fann_train_epoch(network, data);
    printf("%f %g\n", (double)(fann_length_train_data(data) * epochs) / (seconds_now() - start),
           (double)error);
    fann_destroy_train(data);
}

int main(int argc, char **argv) {
    const bool races = argc == 6 && strcmp(argv[1], "race") == 0;
    require(races || argc == 5, "see the top of fann_worker.c for the arguments");
    struct fann *network = new_network(argv[3], argv[argc - 1]);
    (races ? race : strcmp(argv[1], "online") == 0 ? learn_online : predict)(network, argv);
    fann_destroy(network);
    return 0;
}
