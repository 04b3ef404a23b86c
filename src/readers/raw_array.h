/* The body of an IDX or NPY file: an array of fixed-size items whose first axis is the rows. */
#ifndef GLIA_READERS_RAW_ARRAY_H
#define GLIA_READERS_RAW_ARRAY_H

#include "base/bits.h"
#include "readers/readers.h"

enum { GLIA_MOST_AXES = 32 };

typedef enum glia_item_kind {
    GLIA_ITEM_UNSIGNED,
    GLIA_ITEM_SIGNED,
    GLIA_ITEM_FLOAT,
    GLIA_ITEM_BYTES,  /* Text, padded with zeros. */
    GLIA_ITEM_UNICODE /* The same in UTF-32. */
} glia_item_kind;

typedef struct glia_raw_array {
    size_t offset; /* Of the first item in the file. */
    glia_item_kind kind;
    size_t item_size;
    bool big_endian, column_major;
    size_t rank, sizes[GLIA_MOST_AXES];
} glia_raw_array;

/* Reads on to `size` bytes, and fails if the file is shorter. */
bool glia_read_header(glia_source *source, size_t size, glia_error *error);

bool glia_read_raw_array(glia_reading *reading, const glia_raw_array *array, glia_error *error);

#endif
