/* The geometry of a map's grid. Units are numbered along each row in turn, and on a hexagonal grid
 * the odd rows lie half a unit further on. */
#include "layers/map.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"

bool glia_grid_parse(glia_grid *grid, glia_span size, glia_error *error) {
    uint64_t sides[2] = {0, 1};
    size_t count = 0;
    bool ok = true;
    const char separator = size.length && memchr(size.start, 'X', size.length) ? 'X' : 'x';
    for (glia_span side; ok && glia_span_next(&size, separator, &side); count++)
        ok = count < 2 && glia_parse_count(side, &sides[count]) && sides[count] > 0;
    if (!ok || (sides[0] < 2 && sides[1] < 2))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a grid has two or more units, as in 20x10, or 50 for a chain");
    if (sides[0] > GLIA_MAX_MAP_UNITS || sides[1] > GLIA_MAX_MAP_UNITS / sides[0])
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "a map may have at most %d units",
                         GLIA_MAX_MAP_UNITS);
    grid->width = (size_t)sides[0];
    grid->height = (size_t)sides[1];
    return !(grid->is_hexagonal && grid->is_torus && grid->height % 2 && grid->height > 1) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a hexagonal torus needs an even number of rows");
}

static double row_spacing(const glia_grid *grid) {
    return grid->is_hexagonal && grid->height > 1 ? sqrt(3) / 2 : 1;
}

void glia_grid_place(const glia_grid *grid, size_t unit, double *across, double *down) {
    const size_t row = unit / grid->width;
    *across = (double)(unit % grid->width) + (grid->is_hexagonal && row % 2 ? 0.5 : 0);
    *down = (double)row * row_spacing(grid);
}

static double gap(const glia_grid *grid, double a, double b, double period) {
    return grid->is_torus ? fmin(fabs(a - b), period - fabs(a - b)) : a - b;
}

bool glia_grid_adjoins(const glia_grid *grid, size_t a, size_t b) {
    double first[2];
    double second[2];
    glia_grid_place(grid, a, first, first + 1);
    glia_grid_place(grid, b, second, second + 1);
    const double across = gap(grid, first[0], second[0], (double)grid->width);
    const double down = gap(grid, first[1], second[1], (double)grid->height * row_spacing(grid));
    return a != b && across * across + down * down < 1.01;
}

size_t glia_grid_neighbours(const glia_grid *grid, size_t unit, size_t found[8]) {
    size_t count = 0;
    for (size_t i = 0; i < 9; i++) {
        const size_t x = (unit % grid->width + grid->width + i % 3 - 1) % grid->width;
        const size_t y = (unit / grid->width + grid->height + i / 3 - 1) % grid->height;
        bool is_new = glia_grid_adjoins(grid, unit, y * grid->width + x);
        for (size_t k = 0; k < count; k++)
            is_new &= found[k] != y * grid->width + x;
        if (is_new)
            found[count++] = y * grid->width + x;
    }
    return count;
}

bool glia_lattice_new(glia_lattice *lattice, glia_arena *arena, const glia_grid *grid,
                      glia_neighborhood neighborhood, glia_error *error) {
    const size_t units = glia_grid_units(grid);
    const size_t padded = glia_round_up(units, GLIA_PANEL);
    float *places = glia_allocate(arena, padded, 2 * sizeof *places, error);
    if (!places)
        return false;
    for (size_t unit = 0; unit < units; unit++) {
        double across;
        double down;
        glia_grid_place(grid, unit, &across, &down);
        places[unit] = (float)across;
        places[padded + unit] = (float)down;
    }
    *lattice =
        (glia_lattice){units,
                       places,
                       places + padded,
                       grid->is_torus ? (float)grid->width : 0,
                       grid->is_torus ? (float)((double)grid->height * row_spacing(grid)) : 0,
                       neighborhood};
    return true;
}
