/* The sizes past which glia refuses input. docs/data.md states them for users. */
#ifndef GLIA_BASE_BOUNDS_H
#define GLIA_BASE_BOUNDS_H

enum {
    GLIA_MAX_ROWS = 2000000000, /* Row numbers are stored in 32 bits. */
    GLIA_MAX_COLUMNS = 1 << 24,
    GLIA_MAX_CELL_BYTES = 1 << 24,
    GLIA_MAX_FILLED_IN = 256, /* Bytes of cells for each byte of a sparse ARFF file. */
    GLIA_MAX_CLASSES = 10000,
    GLIA_MAX_PAIRED_CLASSES = 1000,
    GLIA_MAX_DEGREE = 100,
    GLIA_MAX_LAYERS = 1000,
    GLIA_MAX_UNITS = 1 << 24,
    GLIA_MAX_PARAMETERS = 1 << 30,
    GLIA_MAX_SOLVED_COLUMNS = 1 << 14, /* By least squares. */
    GLIA_MAX_MAP_UNITS = 1 << 20,
    GLIA_MAX_TABLE_INPUTS = 20,
    GLIA_MAX_EPOCHS = 100000000,
    GLIA_MAX_THREADS = 1024
};

#endif
