/* Which columns of a data set the options make targets, weights and inputs. */
#ifndef GLIA_DATA_ROLES_H
#define GLIA_DATA_ROLES_H

#include "data/dataset.h"

typedef struct glia_column_list {
    size_t *columns;
    size_t count;
} glia_column_list;

/* Reads the value of a column option, such as "age,3", which may be NULL. `option` is its name,
 * or NULL to pass over columns that the data does not have. */
bool glia_list_columns(glia_column_list *list, glia_arena *arena, const glia_data *data,
                       const char *text, const char *option, glia_error *error);

typedef struct glia_roles {
    glia_column_list inputs, targets, weights;
    glia_column_list used; /* Inputs that are kept whatever they look like. */
} glia_roles;

bool glia_choose_roles(glia_roles *roles, glia_arena *arena, const glia_data *data,
                       const glia_options *options, glia_error *error);

/* Fails with the column's problem, if it has one. */
bool glia_check_column(glia_data_view view, glia_error *error);

#endif
