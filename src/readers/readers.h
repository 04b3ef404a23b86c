/* Each reader adds its blocks to a data set, from a source whose first bytes have been read. */
#ifndef GLIA_READERS_READERS_H
#define GLIA_READERS_READERS_H

#include "base/source.h"
#include "data/dataset.h"

typedef struct glia_reading {
    glia_data *data;
    glia_source source; /* Its content lives in the data's arena, to be kept or released. */
    glia_arena scratch;
    const glia_read_options *options;
    bool is_target; /* This is the file of labels. */
} glia_reading;

bool glia_is_idx(const glia_source *source);
bool glia_read_idx(glia_reading *reading, glia_error *error);

bool glia_is_npy(const glia_source *source);
bool glia_read_npy(glia_reading *reading, glia_error *error);

/* Text has no magic number, so this reads the whole file to tell. */
bool glia_is_fann(glia_source *source, bool *is_fann, glia_error *error);
bool glia_read_fann(glia_reading *reading, glia_error *error);

/* The source must have been read to its end. */
bool glia_is_libsvm(const glia_source *source);
bool glia_read_libsvm(glia_reading *reading, glia_error *error);

/* Whether some row has several labels, or those of the schema's training data had. */
bool glia_are_label_lists(const glia_span *lists, size_t rows, const glia_schema *schema);
bool glia_add_label_lists(glia_reading *reading, const glia_span *lists, size_t rows,
                          glia_error *error);

bool glia_is_arff(const glia_source *source);
bool glia_read_arff(glia_reading *reading, glia_error *error);

bool glia_read_csv(glia_reading *reading, glia_error *error);

/* Reads the source to its end, and gives its text without a byte order mark. A line feed and a zero
 * byte follow it. */
bool glia_load_text(glia_reading *reading, glia_span *text, glia_error *error);

/* A reader chooses the data's kept columns, and adds their cells. For one that does not, the last
 * spells them from their values. */
bool glia_kept_choose(glia_data *data, const char *names, glia_error *error);
bool glia_kept_add(glia_data *data, glia_span text, glia_error *error);
bool glia_kept_spell(glia_data *data, const char *names, glia_error *error);

#endif
