/* The processor's float32 multiply-add peak: `peak THREADS` prints GFLOP/s for vectors of LANES. */
#include "timing.h"

#include <pthread.h>

typedef float vector __attribute__((vector_size(LANES * 4)));

/* Enough independent chains to fill two pipes of latency six, and few enough for 16 registers. */
enum { CHAINS = 12, ROUNDS = 100000000, MOST_THREADS = 1024 };

static void *spin(void *argument) {
    volatile float *seed = argument;
    const vector factor = *seed - (vector){0};
    const vector term = *seed - (vector){0};
    vector sums[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        sums[i] = *seed - (vector){0};
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            sums[i] = sums[i] * factor + term;
    }
    for (int i = 0; i < CHAINS; i++)
        for (int lane = 0; lane < LANES; lane++)
            *seed = sums[i][lane];
    return NULL;
}

int main(int argc, char **argv) {
    const size_t count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    require(count > 0 && count <= MOST_THREADS, "usage: peak THREADS");
    static pthread_t threads[MOST_THREADS];
    static float seeds[MOST_THREADS];
    const double start = seconds_now();
    for (size_t i = 0; i < count; i++) {
        seeds[i] = 0.5F;
        require(pthread_create(&threads[i], NULL, spin, &seeds[i]) == 0, "cannot start a thread");
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%f\n", 2e-9 * LANES * CHAINS * ROUNDS * (double)count / (seconds_now() - start));
    return 0;
}
