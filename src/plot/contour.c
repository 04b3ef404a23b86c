#include "plot/contour.h"

/* Clockwise from the top left. */
static const size_t corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};

static float corner_value(const float *values, size_t across, size_t down, size_t corner) {
    return values[(down + corners[corner][1]) * GLIA_GRID_SIDE + across + corners[corner][0]];
}

static void put_step(const glia_frame *frame, char command, double across, double down) {
    glia_put_format(frame->out, "%c%.1f %.1f", command,
                    frame->x.from + across / GLIA_GRID_CELLS * (frame->x.to - frame->x.from),
                    frame->y.to + down / GLIA_GRID_CELLS * (frame->y.from - frame->y.to));
}

/* Goes round a cell. An area takes its corners above the level, and both take the crossings. */
static void put_cell(const glia_frame *frame, const float *values, size_t across, size_t down,
                     float level, bool is_area) {
    size_t steps = 0;
    for (size_t k = 0; k < 4; k++) {
        const double here = (double)(corner_value(values, across, down, k) - level);
        const double next = (double)(corner_value(values, across, down, k + 1) - level);
        const double x = (double)(across + corners[k][0]);
        const double y = (double)(down + corners[k][1]);
        if (is_area && here > 0)
            put_step(frame, steps++ ? 'L' : 'M', x, y);
        if ((here > 0) == (next > 0))
            continue;
        const double share = fmin(1, fmax(0, here / (here - next)));
        const bool starts = (is_area ? steps : steps % 2) == 0;
        put_step(frame, starts ? 'M' : 'L',
                 x + share * ((double)corners[k + 1][0] - (double)corners[k][0]),
                 y + share * ((double)corners[k + 1][1] - (double)corners[k][1]));
        steps++;
    }
    glia_put_bytes(frame->out, "z", is_area && steps > 0);
}

static bool is_inside(const float *values, size_t across, size_t down) {
    bool all = across < GLIA_GRID_CELLS;
    for (size_t k = 0; all && k < 4; k++)
        all = corner_value(values, across, down, k) > 0;
    return all;
}

/* A run of whole cells is one rectangle. */
void glia_put_area(const glia_frame *frame, const float *values) {
    for (size_t down = 0; down < GLIA_GRID_CELLS; down++) {
        for (size_t across = 0, end; across < GLIA_GRID_CELLS; across = glia_max(end, across + 1)) {
            for (end = across; is_inside(values, end, down);)
                end++;
            for (size_t k = 0; end > across && k < 4; k++)
                put_step(frame, k ? 'L' : 'M', (double)(corners[k][0] ? end : across),
                         (double)(down + corners[k][1]));
            if (end > across)
                glia_put_bytes(frame->out, "z", 1);
            else
                put_cell(frame, values, across, down, 0, true);
        }
    }
}

void glia_put_edge(const glia_frame *frame, const float *values, float level) {
    for (size_t i = 0; i < (size_t)GLIA_GRID_CELLS * GLIA_GRID_CELLS; i++)
        put_cell(frame, values, i % GLIA_GRID_CELLS, i / GLIA_GRID_CELLS, level, false);
}

void glia_put_blocks(const glia_frame *frame, const float *values) {
    for (size_t down = 0; down < GLIA_GRID_SIDE; down++) {
        for (size_t across = 0, end; across < GLIA_GRID_SIDE; across = end + 1) {
            for (end = across; end < GLIA_GRID_SIDE && values[down * GLIA_GRID_SIDE + end] > 0;)
                end++;
            for (size_t k = 0; end > across && k < 4; k++)
                put_step(
                    frame, k ? 'L' : 'M',
                    fmin(GLIA_GRID_CELLS, fmax(0, (double)(corners[k][0] ? end : across) - 0.5)),
                    fmin(GLIA_GRID_CELLS, fmax(0, (double)(down + corners[k][1]) - 0.5)));
            glia_put_bytes(frame->out, "z", end > across);
        }
    }
}
