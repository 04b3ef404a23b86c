/* A model as a C99 file and its header. The source is written first, as the header states its
 * sizes. */
#ifndef GLIA_EXCHANGE_C_EXPORT_H
#define GLIA_EXCHANGE_C_EXPORT_H

#include "exchange/c_routines.h"
#include "model/lowering.h"

/* How both files start, and so how an older header is known to be glia's. */
#define GLIA_C_BANNER "/* Written by glia"

typedef struct glia_c_export {
    const glia_lowered *lowered;
    const char *prefix, *header_name;
    glia_c_needs needs;
    glia_writer constants, code; /* The two parts of the source that follow its routines. */
    size_t constant_bytes;
    /* The scratch memory: two rows that the operations take turns at, and room for one's own use.
     */
    size_t room[3];
    size_t current; /* The row that holds the values so far. */
} glia_c_export;

/* Adds the calls of some operations to `code`. */
void glia_c_put_steps(glia_c_export *job, size_t first, size_t end);

void glia_c_write_source(glia_c_export *job, glia_writer *out);
void glia_c_write_header(const glia_c_export *job, glia_writer *out);

/* Defines a constant such as "weights3", unless it is empty; returns its name, or "0". */
glia_c_word glia_c_put_floats(glia_c_export *job, const char *stem, size_t number,
                              glia_floats floats);

#endif
