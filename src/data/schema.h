/* The columns that a model takes and predicts, and how each is turned into the network's numbers.
 */
#ifndef GLIA_DATA_SCHEMA_H
#define GLIA_DATA_SCHEMA_H

#include "base/dictionary.h"
#include "data/quantities.h"
#include "simd/kernels.h"

#define GLIA_PIXEL_SCALE (1.0 / UINT8_MAX)

/* One column, or a run of numeric columns that have no names. */
typedef struct glia_field {
    const char *name; /* May be NULL. */
    size_t source;    /* Its position in the training data. */
    size_t columns;
    glia_dictionary categories; /* Sorted; empty for numbers. */
    bool numbered;              /* The categories are numbers, and are matched by value. */
    bool is_date;

    size_t first_column;            /* Among the side's columns. */
    size_t first_feature, features; /* In an encoded row. */
} glia_field;

/* The inputs or the targets. */
typedef struct glia_side {
    glia_field *fields;
    glia_dictionary names; /* Of the fields that have one. */
    size_t field_count, columns, features;
    size_t categories;    /* Over all the fields. */
    glia_scaling scaling; /* One entry for each column. */
    bool keeps_zeros;     /* Every centre is 0. */
    float off;            /* A category is 1 where it is present, and this elsewhere. */
    float tie;            /* Scores this close count as equal. */
    double
        threshold; /* The probability above which the second of two classes wins; 0 for a half. */
} glia_side;

struct glia_schema {
    glia_side inputs, targets;
    glia_task task;
    bool mirrors;           /* The targets are the inputs, and share their fields and scaling. */
    glia_shape shape;       /* Of an image that is the whole input; else rank 0. */
    size_t source_columns;  /* Of the training data, without targets that were given apart. */
    const char *missing;    /* The training data's further spellings of a missing cell, or NULL. */
    glia_notation notation; /* Of the training data. */
    glia_first_index first_index; /* Of the training data, if that was a LIBSVM file. */
    glia_activation output;
};

/* A number that is not missing, as the network sees it. */
static inline double glia_encoded(const glia_side *side, size_t column, double cell) {
    return (cell - side->scaling.centre[column]) * side->scaling.scale[column];
}

static inline double glia_decoded(const glia_side *side, size_t column, double feature) {
    const double scale = side->scaling.scale[column];
    return side->scaling.centre[column] + (scale != 0 ? feature / scale : 0);
}

/* Makes room for at most `count` fields. */
bool glia_side_reserve(glia_side *side, glia_arena *arena, size_t count, glia_error *error);

/* Adds a numeric field, with a copy of `name` unless that is empty. */
glia_field *glia_side_add(glia_side *side, glia_arena *arena, glia_span name, size_t source,
                          size_t columns, glia_error *error);

/* Once the fields and their categories are there: places them, and starts the scaling as none. */
bool glia_side_plan(glia_side *side, glia_arena *arena, glia_error *error);

/* Call this after changing the scaling. */
void glia_side_settle(glia_side *side);

/* A whole side of nameless numbers that pass through unchanged. */
bool glia_side_of_numbers(glia_side *side, glia_arena *arena, size_t source, size_t columns,
                          glia_error *error);

/* Lays the targets out for an output layer. Two classes take one unit unless it is a softmax; a
 * reconstruction is laid out as inputs are. */
void glia_schema_set_output(glia_schema *schema, glia_activation output);

/* The shape of an encoded row. */
glia_shape glia_schema_feature_shape(const glia_schema *schema);

bool glia_schema_has_probabilities(const glia_schema *schema);

/* Whether targets are columns of the data, apart from the inputs. */
static inline bool glia_schema_has_targets(const glia_schema *schema) {
    return schema->task == GLIA_TASK_CLASSIFICATION || schema->task == GLIA_TASK_REGRESSION;
}

/* One for each feature. */
glia_term *glia_side_terms(const glia_side *side, glia_arena *arena, glia_error *error);

/* The numbers in a decoded row: one for each class, or else one for each target. */
size_t glia_schema_outputs(const glia_schema *schema);

/* The field that holds a column; NULL if there is none. */
const glia_field *glia_side_field(const glia_side *side, size_t column);
glia_column glia_side_column(const glia_side *side, size_t column);

#endif
