/* Where a function on a square grid is above a level, by marching squares. */
#ifndef GLIA_PLOT_CONTOUR_H
#define GLIA_PLOT_CONTOUR_H

#include "plot/canvas.h"

/* The values lie row by row from the top left, and their grid spans the frame. */
enum {
    GLIA_GRID_CELLS = 76,
    GLIA_GRID_SIDE = GLIA_GRID_CELLS + 1,
    GLIA_GRID_POINTS = GLIA_GRID_SIDE * GLIA_GRID_SIDE
};

/* Each writes the steps of a path: of the area, or of its edge. */
void glia_put_area(const glia_frame *frame, const float *values);
void glia_put_edge(const glia_frame *frame, const float *values, float level);

/* The area again, as a square about each point. That is coarse, but short. */
void glia_put_blocks(const glia_frame *frame, const float *values);

#endif
