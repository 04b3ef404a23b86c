/* Printing a map: its units on their grid, and its clusters. */
#include "print.h"

/* A wider grid cannot be read on a screen. */
enum { WIDEST_GRID = 40, CELL_SIZE = 64, CLUSTER_WIDTH = 18 };

typedef enum view { HITS, HEIGHTS, CLUSTERS, LABELS } view;

static const char *cell_of(const glia_map_unit *unit, view shown, char cell[CELL_SIZE]) {
    if (shown == HEIGHTS)
        snprintf(cell, CELL_SIZE, "%#.3g", unit->u_height);
    else
        snprintf(cell, CELL_SIZE, "%zu", shown == HITS ? unit->hits : unit->cluster);
    return shown == LABELS ? unit->label : cell;
}

static void print_grid(FILE *out, const glia_map *map, view shown, const char *title) {
    const size_t count = map->grid.width * map->grid.height;
    char cell[CELL_SIZE];
    int width = 1;
    for (size_t unit = 0; unit < count; unit++)
        width = wider(width, cell_of(&map->units[unit], shown, cell));
    fprintf(out, "\n%s", title);
    for (size_t unit = 0; unit < count; unit++) {
        if (unit % map->grid.width == 0)
            fprintf(out, "\n%*s", map->units[unit].across > 0 ? (width + 1) / 2 : 0, "");
        fputc(' ', out);
        print_padded(out, cell_of(&map->units[unit], shown, cell), -width);
    }
    fputc('\n', out);
}

void print_grids(FILE *out, const glia_map *map) {
    if (map->grid.width > WIDEST_GRID) {
        fputs("\nThe grid is too wide to draw; --codebook lists its units.\n", out);
        return;
    }
    print_grid(out, map, HITS, "hits");
    print_grid(out, map, HEIGHTS, "u-matrix");
    if (map->clusters > 1)
        print_grid(out, map, CLUSTERS, "clusters");
    if (map->units->label)
        print_grid(out, map, LABELS, "labels");
}

void print_units(FILE *out, const glia_map *map) {
    fprintf(out, "\n   unit      x      y       hits    u_height  cluster%s\n",
            map->units->label ? "  label" : "");
    for (size_t i = 0; i < map->grid.width * map->grid.height; i++) {
        const glia_map_unit *unit = &map->units[i];
        fprintf(out, "%7zu %6zu %6zu %10zu %11.6g %8zu%s", i, i % map->grid.width,
                i / map->grid.width, unit->hits, unit->u_height, unit->cluster,
                unit->label ? "  " : "");
        print_text(out, unit->label ? unit->label : "");
        fputc('\n', out);
    }
}

/* A number's difference is in deviations of the whole, and a category's in points of its share. */
static void print_term(FILE *out, const glia_map *map, size_t term, int width) {
    const bool is_share = map->terms[term].category;
    char cell[TERM_SIZE];
    print_padded(out, term_label(map->terms[term], false, cell), width);
    fprintf(out, is_share ? " %10.1f%%" : " %11.5g", map->means[term] * (is_share ? 100 : 1));
    for (size_t k = 0; k < map->clusters; k++) {
        const double mean = map->cluster_means[k * map->term_count + term];
        const double gap = mean - map->means[term];
        if (isnan(mean))
            snprintf(cell, sizeof cell, "-");
        else if (is_share)
            snprintf(cell, sizeof cell, "%.1f%% (%+4.0f)", 100 * mean, 100 * gap);
        else
            snprintf(cell, sizeof cell, "%.5g (%+.1f)", mean,
                     map->deviations[term] > 0 ? gap / map->deviations[term] : 0);
        fprintf(out, " %*s", CLUSTER_WIDTH, cell);
    }
    fputc('\n', out);
}

void print_clusters(FILE *out, const glia_map *map) {
    enum { MOST_NAMELESS = 100 };
    const size_t terms = map->term_count <= MOST_NAMELESS || map->terms->name ? map->term_count : 0;
    char cell[TERM_SIZE];
    int width = wider(0, "cluster");
    if (map->clusters < 2)
        return;
    for (size_t term = 0; term < terms; term++)
        width = wider(width, term_label(map->terms[term], false, cell));
    fprintf(out, "\n%-*s %11s", width, "cluster", "all");
    for (size_t k = 0; k < map->clusters; k++)
        fprintf(out, " %*zu", CLUSTER_WIDTH, k);
    fprintf(out, "\n%-*s %11zu", width, "rows", map->rows);
    for (size_t k = 0; k < map->clusters; k++)
        fprintf(out, " %*zu", CLUSTER_WIDTH, map->cluster_rows[k]);
    fputc('\n', out);
    for (size_t term = 0; term < terms; term++)
        print_term(out, map, term, width);
    if (terms > 0)
        fputs("In brackets: the difference from all rows, in their deviations or in percentage "
              "points.\n",
              out);
}
