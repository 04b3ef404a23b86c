/* The small functions that an exported C file is made of. It gets only those that it calls. */
#ifndef GLIA_EXCHANGE_C_ROUTINES_H
#define GLIA_EXCHANGE_C_ROUTINES_H

#include "exchange/c_text.h"

/* Each comes after those that it calls. */
typedef enum glia_c_routine {
    GLIA_C_DENSE,
    GLIA_C_GROUPS,
    GLIA_C_SPARSE,
    GLIA_C_DISTANCES,
    GLIA_C_SCALE,
    GLIA_C_WINDOW,
    GLIA_C_CONVOLVE,
    GLIA_C_POOL,
    GLIA_C_TURN,
    GLIA_C_MAXOUT,
    GLIA_C_SHARES,
    GLIA_C_SOFTMAX,
    GLIA_C_STANDARDISE,
    GLIA_C_BINS,
    GLIA_C_COUPLE,
    GLIA_C_LOOK_UP,
    GLIA_C_LARGEST,
    GLIA_C_CHOOSE,
    GLIA_C_NUMBER,
    GLIA_C_CATEGORY,
    GLIA_C_MISSES,
    GLIA_C_ROUTINES
} glia_c_routine;

typedef struct glia_c_needs {
    bool routines[GLIA_C_ROUTINES];
    bool curves[GLIA_CURVE_KINDS];
} glia_c_needs;

/* The call of a curve on a number, such as "clip(a[i], 0.0f, 6.0f)". */
void glia_c_call_curve(glia_writer *out, glia_c_needs *needs, glia_curve curve, const char *number);

void glia_c_put_routines(glia_writer *out, glia_c_needs needs);

#endif
