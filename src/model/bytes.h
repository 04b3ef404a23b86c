/* The little-endian numbers, texts and sections of the model file. Both ends remember a failure
 * and do nothing after it, so callers check once. */
#ifndef GLIA_MODEL_BYTES_H
#define GLIA_MODEL_BYTES_H

#include "model/network.h"

typedef struct glia_writer {
    glia_buffer out;
    glia_error *error;
    bool failed;
} glia_writer;

void glia_put_bytes(glia_writer *writer, const void *bytes, size_t size);
void glia_put_format(glia_writer *writer, const char *format, ...)
    GLIA_PRINTF(2, 3); /* Under 1 KB. */
void glia_put_integer(glia_writer *writer, uint64_t value, size_t size);
void glia_put_size(glia_writer *writer, uint64_t value); /* Eight bytes. */
void glia_put_double(glia_writer *writer, double value);
void glia_put_text(glia_writer *writer, const char *text); /* NULL is written as "". */

/* A flat array of the network, without its padding. */
void glia_put_parameters(glia_writer *writer, const glia_network *network, const float *flat);

/* Returns what glia_end_section needs to fill the length in. */
size_t glia_begin_section(glia_writer *writer, const char tag[4]);
void glia_end_section(glia_writer *writer, size_t start);

/* Overwrites the eight bytes at `offset`. */
void glia_patch_size(glia_writer *writer, size_t offset, uint64_t value);

typedef struct glia_reader {
    const char *at;
    size_t left;
    bool failed; /* The bytes ran out or made no sense. */
} glia_reader;

/* Marks the reader as failed unless `holds`; returns whether all is still well. */
bool glia_expect(glia_reader *reader, bool holds);

uint64_t glia_get_integer(glia_reader *reader, size_t size);
size_t glia_get_size(glia_reader *reader, size_t most);

/* A count of things that each take at least `size` of the remaining bytes. */
size_t glia_get_count(glia_reader *reader, size_t size);
double glia_get_double(glia_reader *reader);
glia_span glia_get_text(glia_reader *reader);

/* The parameters must all be finite. */
void glia_get_parameters(glia_reader *reader, const glia_network *network, float *flat);

/* A reader of the next section, which is a failed one unless that has the tag. */
glia_reader glia_get_section(glia_reader *reader, const char tag[4]);

#endif
