/* Drawing in SVG: text that stays text, colours, scales, axes and legends. Lengths are pixels, from
 * the top left. Nothing has an id, so that many pictures can share a page. */
#ifndef GLIA_PLOT_CANVAS_H
#define GLIA_PLOT_CANVAS_H

#include "base/number.h"
#include "model/bytes.h"

enum { GLIA_FONT = 13, GLIA_LINE = 18, GLIA_MARGIN = 12, GLIA_TOP = 44, GLIA_LONGEST_LABEL = 170 };

#define GLIA_DASHED "stroke=\"#444\" stroke-dasharray=\"5 4\""

/* ---- canvas.c */

/* Escaped for XML and HTML. What neither can hold, or what would turn the page round, is U+FFFD. */
void glia_put_escaped(glia_writer *out, glia_span text);

/* An upper bound for the usual sans-serif fonts, at GLIA_FONT. */
double glia_text_width(const char *text);

/* The picture widens for its title, up to a point. */
void glia_begin_picture(glia_writer *out, double width, double height, const char *title);
void glia_end_picture(glia_writer *out);

typedef enum glia_anchor { GLIA_START, GLIA_MIDDLE, GLIA_END } glia_anchor;

typedef struct glia_label {
    double x, y; /* `y` is its middle. */
    glia_anchor anchor;
    double room; /* Longer text loses its middle, which a tooltip shows. 0 for any length. */
    bool is_upright, is_white;
} glia_label;

void glia_put_label(glia_writer *out, glia_label at, const char *text);
void glia_put_line(glia_writer *out, double x1, double y1, double x2, double y2, const char *style);

typedef struct glia_colour {
    char text[8];
    bool is_dark;
} glia_colour;

enum { GLIA_COLOURS = 7, GLIA_SHAPES = 4 };

/* Okabe and Ito's, which repeat. Shapes and dashes then tell the indices apart. */
glia_colour glia_colour_of(size_t index);
const char *glia_dashes_of(size_t index);

/* From light to dark, for a share from 0 to 1; and from red through white to blue, for -1 to 1. */
glia_colour glia_shade_of(double share);
glia_colour glia_signed_shade_of(double share);

typedef enum glia_mark {
    GLIA_MARK_NONE,
    GLIA_MARK_POINT,
    GLIA_MARK_LARGE_POINT,
    GLIA_MARK_LINE,
    GLIA_MARK_AREA,
    GLIA_MARK_RING,
    GLIA_MARK_CROSS,
    GLIA_MARK_DASHES
} glia_mark;

/* The last three are black, and the others have the look of their index. */
void glia_put_mark(glia_writer *out, glia_mark mark, size_t index, double x, double y);

/* ---- legend.c */

enum { GLIA_MOST_KEYS = 40 };

typedef struct glia_legend {
    struct {
        glia_mark mark;
        size_t index;
        const char *text;
        char remark[24];
    } keys[GLIA_MOST_KEYS];
    size_t count, left_out;
} glia_legend;

/* `text` is borrowed. `remark`, which may be NULL, is never cut short. */
void glia_add_key(glia_legend *legend, glia_mark mark, size_t index, const char *text,
                  const char *remark);
double glia_legend_width(const glia_legend *legend);
double glia_legend_height(const glia_legend *legend);
void glia_put_legend(glia_writer *out, const glia_legend *legend, double x, double y);

/* ---- axes.c */

typedef enum glia_scale_kind {
    GLIA_LINEAR,
    GLIA_COUNTS,
    GLIA_LOGARITHMIC,
    GLIA_DATES
} glia_scale_kind;

/* Values from `low` to `high` lie at the pixels from `from` to `to`. */
typedef struct glia_ruler {
    const char *title;
    glia_scale_kind kind;
    double low, high, from, to;
} glia_ruler;

static inline glia_ruler glia_ruler_of(const char *title) {
    return (glia_ruler){.title = title, .low = INFINITY, .high = -INFINITY};
}

void glia_cover(glia_ruler *ruler, double value); /* Unless it is not finite. */
void glia_pad(glia_ruler *ruler, double share);   /* Afterwards it has some length. */
double glia_place_on(const glia_ruler *ruler, double value);

enum { GLIA_MOST_TICKS = 24 };

typedef struct glia_ticks {
    size_t count;
    double values[GLIA_MOST_TICKS];
    glia_number_text texts[GLIA_MOST_TICKS];
    double widest;
} glia_ticks;

/* Round values, far enough apart for their texts. */
glia_ticks glia_ticks_of(const glia_ruler *ruler, bool is_upright);

typedef glia_colour glia_shading(double share);

/* An upright bar of the shades, with ticks. It takes GLIA_BAR_WIDTH. */
enum { GLIA_BAR_WIDTH = 110 };
void glia_put_shades(glia_writer *out, glia_shading *shading, glia_ruler ruler, double x, double y,
                     double height);

typedef struct glia_frame {
    glia_writer *out;
    glia_ruler x, y;
    glia_legend legend;
    bool is_square;
} glia_frame;

/* Begins a picture with axes and a legend, and sets the rulers' pixels. */
void glia_begin_frame(glia_frame *frame, const char *title);
void glia_put_across(glia_writer *out, const glia_ruler *x, double top, double bottom);

/* NaN breaks the line. `x` may be NULL for `first`, first + 1, ... Of points in one column of
 * pixels it keeps the ends and the extremes. */
typedef struct glia_path {
    const double *x, *y;
    size_t count, y_stride;
    double first;
} glia_path;

void glia_cover_path(glia_frame *frame, glia_path path);
void glia_put_path(const glia_frame *frame, glia_path path, size_t index);
void glia_put_guide(const glia_frame *frame, double x1, double y1, double x2, double y2);

#endif
