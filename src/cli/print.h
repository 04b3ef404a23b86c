/* Printing results. Names and labels come from users' files, so none reaches a terminal raw. */
#ifndef GLIA_CLI_PRINT_H
#define GLIA_CLI_PRINT_H

#include <glia.h>

#include <stdio.h>

/* Shows each control character as "?". */
void print_text(FILE *out, const char *text);

/* The width of a table's column after `text` joins it. Very long text juts out instead. */
int wider(int width, const char *text);

/* Text padded with spaces to `width`, on the right or, if that is negative, on the left. */
void print_padded(FILE *out, const char *text, int width);

/* "name: value" lines. A NaN prints nothing. */
void print_word(FILE *out, const char *name, const char *value);
void print_count(FILE *out, const char *name, size_t value);
void print_real(FILE *out, const char *name, double value);

/* A column's name, or its position from 1 written into `room`. */
enum { POSITION_SIZE = 24 };
const char *column_name(glia_column column, size_t index, char room[POSITION_SIZE]);

/* "age", or "sex=female"; with `is_alone`, a category without its column. */
enum { TERM_SIZE = 256 };
const char *term_label(glia_term term, bool is_alone, char label[TERM_SIZE]);

void print_scores(FILE *out, const glia_scores *scores);
void print_grids(FILE *out, const glia_map *map);
void print_units(FILE *out, const glia_map *map);
void print_clusters(FILE *out, const glia_map *map);
void print_codebook(const glia_codebook *codebook);
void print_support_summary(FILE *out, const glia_model_info *info);
void print_machines(const glia_model *model, bool with_vectors);
void print_data_summary(FILE *out, const glia_data *data);
void print_model_summary(FILE *out, const glia_model *model);
void print_coefficients(const glia_coefficients *table);
bool print_weights(const glia_model *model, size_t layer); /* False without the memory. */

#endif
