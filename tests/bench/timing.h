/* What the benchmark's C programs share. They stop at the first failure. */
#ifndef GLIA_BENCH_TIMING_H
#define GLIA_BENCH_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* How long each repeated measurement lasts. */
static const double measuring_seconds = 1;

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline void require(int holds, const char *message) {
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

/* Reads the file STEM.PART of raw floats, and stores how many there are. */
static inline float *read_floats(const char *stem, const char *part, size_t *count) {
    char path[4096];
    snprintf(path, sizeof path, "%s.%s", stem, part);
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    *count = (size_t)ftell(file) / sizeof(float);
    rewind(file);
    float *values = malloc(*count * sizeof *values);
    require(values && *count > 0 && fread(values, sizeof *values, *count, file) == *count, path);
    fclose(file);
    return values;
}

/* Rows of inputs, each with the index of its class. */
typedef struct labelled {
    float *inputs, *classes;
    size_t rows, width;
} labelled;

static inline labelled read_labelled(const char *stem, const char *inputs, const char *classes) {
    labelled set;
    set.classes = read_floats(stem, classes, &set.rows);
    set.inputs = read_floats(stem, inputs, &set.width);
    set.width /= set.rows;
    return set;
}

static inline void free_labelled(labelled set) {
    free(set.inputs);
    free(set.classes);
}

#endif
