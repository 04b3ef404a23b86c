/* Customer segmentation with a self-organising map. Give it a CSV file and a number of segments, or
 * nothing for 300 customers of three kinds that are made up here. */
#include <glia.h>

#include <stdio.h>
#include <stdlib.h>

enum { CUSTOMERS = 300, KINDS = 3, NUMBERS = 3 };

static glia_data *make_customers(glia_error *error) {
    static const char *const names[] = {"age", "visits", "basket", "channel"};
    static const double usual[KINDS][NUMBERS] = {{24, 11, 14}, {41, 4, 95}, {67, 8, 32}};
    static double numbers[CUSTOMERS][NUMBERS];
    const char *channels[CUSTOMERS];
    for (size_t row = 0; row < CUSTOMERS; row++) {
        for (size_t j = 0; j < NUMBERS; j++)
            numbers[row][j] =
                usual[row % KINDS][j] * (1 + 0.2 * sin((double)(row * row + 7 * row * j)));
        channels[row] = (row % KINDS == 0) != (row % 10 == 1) ? "online" : "shop";
    }
    numbers[5][0] = NAN;
    const glia_array columns[] = {
        {.values = numbers, .type = GLIA_TYPE_DOUBLE, .columns = NUMBERS, .names = names},
        {.values = channels, .type = GLIA_TYPE_TEXT, .columns = 1, .names = names + NUMBERS}};
    return glia_data_from_arrays(NULL, columns, 2, CUSTOMERS, error);
}

/* Lists the columns in which a segment is over half a deviation from the whole. */
static void describe(const glia_map *map, size_t segment) {
    printf("Segment %zu, %zu customers:\n", segment, map->cluster_rows[segment]);
    for (size_t k = 0; k < map->term_count; k++) {
        const glia_term term = map->terms[k];
        const double mean = map->cluster_means[segment * map->term_count + k];
        if (fabs(mean - map->means[k]) > map->deviations[k] / 2)
            printf("  column %zu %s %s: %.4g against %.4g\n", term.column + 1,
                   term.name ? term.name : "", term.category ? term.category : "mean", mean,
                   map->means[k]);
    }
}

int main(int argc, char **argv) {
    glia_options options = glia_options_default();
    options.clusters = argc > 2 ? strtoul(argv[2], NULL, 10) : KINDS;
    options.topology = GLIA_TOPOLOGY_HEXAGONAL;

    glia_error error;
    glia_data *data =
        argc > 1 ? glia_data_read(NULL, argv[1], NULL, &error) : make_customers(&error);
    glia_model *model = data ? glia_fit_som(data, &options, &error) : NULL;
    glia_map *map = model ? glia_model_map(model, data, &error) : NULL;
    bool ok = map != NULL;
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    for (size_t segment = 0; map && segment < map->clusters; segment++) {
        describe(map, segment);
        ok &= argc > 1 || map->cluster_rows[segment] == CUSTOMERS / KINDS;
    }
    glia_map_free(map);
    glia_model_free(model);
    glia_data_free(data);
    return ok ? 0 : 1;
}
