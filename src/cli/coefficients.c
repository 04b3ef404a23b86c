/* Tables of a model's parameters. */
#include "print.h"

#include <stdlib.h>

enum { NUMBER_WIDTH = 14 };

const char *term_label(glia_term term, bool is_alone, char label[TERM_SIZE]) {
    char room[POSITION_SIZE];
    const char *name = column_name((glia_column){.name = term.name}, term.column, room);
    const bool bare = is_alone && term.category;
    snprintf(label, TERM_SIZE, "%s%s%s", bare ? "" : name, term.category && !bare ? "=" : "",
             term.category ? term.category : "");
    return label;
}

static void print_row(const glia_coefficients *table, const char *label, int width,
                      const double *values) {
    char heading[TERM_SIZE];
    const bool is_alone =
        table->output_count > 1 && table->outputs[table->output_count - 1].column == 0;
    print_padded(stdout, label, width);
    for (size_t j = 0; j < table->output_count; j++) {
        const int own = wider(NUMBER_WIDTH, term_label(table->outputs[j], is_alone, heading));
        fputs("  ", stdout);
        if (values)
            printf("%*.7g", own, values[j] + 0.0);
        else
            print_padded(stdout, heading, -own);
    }
    putchar('\n');
}

void print_coefficients(const glia_coefficients *table) {
    char label[TERM_SIZE];
    int width = wider(0, "coefficient");
    for (size_t i = 0; i < table->input_count; i++)
        width = wider(width, term_label(table->inputs[i], false, label));
    putchar('\n');
    print_row(table, "coefficient", width, NULL);
    print_row(table, "(intercept)", width, table->intercepts);
    for (size_t i = 0; i < table->input_count; i++)
        print_row(table, term_label(table->inputs[i], false, label), width,
                  table->values + i * table->output_count);
}

/* A row for each input and a column for each unit, and then the biases. */
bool print_weights(const glia_model *model, size_t layer) {
    const glia_layer_info info = glia_model_layer(model, layer);
    const size_t count = info.weights + info.biases;
    const size_t units = info.shape.rank > 1          ? info.biases
                         : info.weights > info.inputs ? info.weights / info.inputs
                                                      : 1;
    if (count == 0)
        return true;
    float *values = malloc(count * sizeof *values);
    const bool ok =
        values && glia_model_get_weights(model, layer, values, values + info.weights, NULL);
    printf("\nlayer %zu, %s", layer + 1, info.text);
    for (size_t i = 0; ok && i < count; i++) {
        if (i % units == 0 && i < info.weights)
            printf("\ninput %-6zu", i / units + 1);
        else if (i == info.weights)
            printf("\n%-12s", "bias");
        printf(" %*.7g", NUMBER_WIDTH, (double)values[i]);
    }
    putchar('\n');
    free(values);
    return ok;
}

void print_codebook(const glia_codebook *codebook) {
    char label[TERM_SIZE];
    printf("\n%7s%s", "unit", codebook->widths ? "           width" : "");
    for (size_t k = 0; k < codebook->term_count; k++) {
        fputs("  ", stdout);
        print_padded(stdout, term_label(codebook->terms[k], false, label), -NUMBER_WIDTH);
    }
    for (size_t unit = 0; unit < codebook->count; unit++) {
        printf("\n%7zu", unit);
        if (codebook->widths)
            printf("  %*.7g", NUMBER_WIDTH, codebook->widths[unit]);
        for (size_t k = 0; k < codebook->term_count; k++)
            printf("  %*.8g", wider(NUMBER_WIDTH, term_label(codebook->terms[k], false, label)),
                   codebook->values[unit * codebook->term_count + k]);
    }
    putchar('\n');
}
