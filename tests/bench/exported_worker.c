/* Times a model that was exported to C with the prefix `model`, and compiled as a shared library.
 *
 *   exported_worker DATA LIBRARY OUTPUTS SEED */
#include "timing.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
    require(argc == 5, "see the top of exported_worker.c for the arguments");
    const labelled test = read_labelled(argv[1], "test_x", "test_y");
    const size_t count = strtoul(argv[3], NULL, 10);
    void *library = dlopen(argv[2], RTLD_NOW);
    require(library != NULL, argv[2]);
    const union {
        void *address;
        void (*run)(const float *inputs, float *outputs);
    } model = {dlsym(library, "model_run")};
    float *outputs = calloc(count, sizeof *outputs);
    size_t rows = 0;
    size_t right = 0;
    require(model.run && outputs, "model_run");
    const double start = seconds_now();
    for (; seconds_now() - start < measuring_seconds; rows += test.rows)
        for (size_t row = 0; row < test.rows; row++)
            model.run(test.inputs + row * test.width, outputs);
    const double seconds = seconds_now() - start;
    for (size_t row = 0; row < test.rows; row++) {
        model.run(test.inputs + row * test.width, outputs);
        right += class_of(outputs, count) == test.classes[row];
    }
    printf("%f %f\n", (double)rows / seconds, (double)right / (double)test.rows);
    free(outputs);
    free_labelled(test);
    return 0;
}
