/* FANN's side of the benchmark: fann_worker DATA SIZE... SEED prints rows per second for fann_run.
 * FANN 2.2 has neither ReLU nor softmax, so it keeps its default, the stepwise sigmoid, which is
 * the fastest of its non-linear activations. It has no accuracy to report. */
#include "timing.h"

#include <floatfann.h>

enum { MOST_LAYERS = 16 };

int main(int argc, char **argv) {
    require(argc > 4 && argc - 3 <= MOST_LAYERS, "usage: fann_worker DATA SIZE... SEED");
    const labelled test = read_labelled(argv[1], "test_x", "test_y");
    unsigned sizes[MOST_LAYERS];
    for (int i = 2; i < argc - 1; i++)
        sizes[i - 2] = (unsigned)strtoul(argv[i], NULL, 10);
    struct fann *network = fann_create_standard_array((unsigned)argc - 3, sizes);
    require(network != NULL, "FANN could not make the network");
    size_t rows = 0;
    const double start = seconds_now();
    for (; seconds_now() - start < measuring_seconds; rows += test.rows)
        for (size_t row = 0; row < test.rows; row++)
            fann_run(network, test.inputs + row * test.width);
    printf("%f nan\n", (double)rows / (seconds_now() - start));
    fann_destroy(network);
    free_labelled(test);
    return 0;
}
