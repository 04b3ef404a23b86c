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

/* A 1 at each row's class, or for a single unit the class itself. */
static inline float *unit_targets(labelled set, size_t units) {
    float *targets = calloc(set.rows * units, sizeof *targets);
    require(targets != NULL, "out of memory");
    for (size_t i = 0; i < set.rows * units; i++)
        targets[i] = (float)(set.classes[i / units] == (float)(units > 1 ? i % units : 1));
    return targets;
}

static inline float class_of(const float *outputs, size_t units) {
    size_t best = 0;
    for (size_t k = 1; k < units; k++)
        best = outputs[k] > outputs[best] ? k : best;
    return (float)(units > 1 ? best : outputs[0] > 0.5F);
}

/* Of training on one row at a time: ten epochs, or two million rows of a tiny set. */
static inline size_t online_steps(labelled set) {
    return set.rows > 100 ? 10 * set.rows : 2000000;
}

static inline void free_labelled(labelled set) {
    free(set.inputs);
    free(set.classes);
}

#endif
