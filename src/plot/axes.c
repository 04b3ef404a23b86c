#include "plot/canvas.h"

#include "data/dates.h"

#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 340, SQUARE = 380 };

void glia_cover(glia_ruler *ruler, double value) {
    if (fabs(value) < 1e300) {
        ruler->low = fmin(ruler->low, value);
        ruler->high = fmax(ruler->high, value);
    }
}

void glia_pad(glia_ruler *ruler, double share) {
    if (ruler->low > ruler->high)
        ruler->low = ruler->high = 0;
    const double size = fmax(fabs(ruler->low), fabs(ruler->high));
    const double span = ruler->high - ruler->low;
    const double added = span > 1e-12 * size && span > 1e-290 ? share * span
                         : size > 1e-290                      ? size / 10
                                                              : 1;
    const double factor = pow(ruler->high / ruler->low, share);
    ruler->low = ruler->kind == GLIA_LOGARITHMIC ? ruler->low / factor : ruler->low - added;
    ruler->high = ruler->kind == GLIA_LOGARITHMIC ? ruler->high * factor : ruler->high + added;
}

double glia_place_on(const glia_ruler *ruler, double value) {
    const double share = ruler->kind == GLIA_LOGARITHMIC
                             ? log(value / ruler->low) / log(ruler->high / ruler->low)
                             : (value - ruler->low) / (ruler->high - ruler->low);
    return ruler->from + share * (ruler->to - ruler->from);
}

static void add_tick(glia_ticks *ticks, const glia_ruler *ruler, double value, const char *text) {
    const double slack =
        1e-9 * (ruler->kind == GLIA_LOGARITHMIC ? value : ruler->high - ruler->low);
    if (ticks->count == GLIA_MOST_TICKS ||
        !(value >= ruler->low - slack && value <= ruler->high + slack))
        return;
    ticks->values[ticks->count] = value;
    glia_format(ticks->texts[ticks->count++].text, sizeof ticks->texts->text, "%s", text);
    ticks->widest = fmax(ticks->widest, glia_text_width(text));
}

/* The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
static double round_step(double least) {
    const double unit = pow(10, floor(log10(least)));
    const double times = least / unit - 1e-9;
    return unit * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

static void tick_numbers(glia_ticks *ticks, const glia_ruler *ruler, double least) {
    const double step = round_step(ruler->kind == GLIA_COUNTS ? fmax(1, least) : least);
    const double size = fmax(fabs(ruler->low), fabs(ruler->high));
    const int last_digit = (int)floor(log10(step) + 1e-9);
    for (int i = 0; i <= GLIA_MOST_TICKS; i++) {
        const double value = (floor(ruler->low / step) + i) * step + 0.0;
        glia_number_text text =
            glia_format_digits(value, (int)fmin(15, fmax(1, floor(log10(size)) - last_digit + 1)));
        if (size < 1e10 && last_digit > -7)
            glia_format(text.text, sizeof text.text, "%.*f", last_digit < 0 ? -last_digit : 0,
                        value);
        add_tick(ticks, ruler, value, text.text);
    }
}

static void tick_powers(glia_ticks *ticks, const glia_ruler *ruler, double least) {
    const double step = ceil(least);
    for (int i = 0; i < GLIA_MOST_TICKS; i++) {
        const double value = pow(10, (floor(log10(ruler->low) / step) + i) * step);
        add_tick(ticks, ruler, value, glia_format_digits(value, 6).text);
    }
}

/* The step between ticks that are `least` days apart or more, or 0 if that is under a month. */
static long months_apart(double least) {
    if (least > 183)
        return 12 * (long)round_step(fmax(1, least / 365));
    return least > 92 ? 6 : least > 31 ? 3 : least > 14;
}

static double days_apart(double least) {
    if (least > 1.0 / 24)
        return least > 0.5 ? ceil(least) : 1 / floor(fmin(4, 1 / least));
    const double in_a_day = least > 1.0 / 4320 ? 1440 : 86400;
    return round_step(fmax(1, in_a_day * least)) / in_a_day;
}

/* The starts of years, of months, of days, of hours, of minutes or of seconds. */
static void tick_dates(glia_ticks *ticks, const glia_ruler *ruler, double least) {
    const long months = months_apart(least);
    const double days = days_apart(least);
    const long year = strtol(glia_date_spell(ruler->low).text, NULL, 10);
    for (long i = 0; i < 2L * GLIA_MOST_TICKS; i++) {
        const long month = months ? (12 * year / months + i) * months : 0;
        const double value = months ? glia_days_of(month / 12, month % 12 + 1, 1)
                                    : (floor(ruler->low / days) + (double)i) * days;
        glia_date_text text = glia_date_spell(value);
        text.text[months >= 12 ? 4 : months ? 7 : least > 1.0 / 4320 ? 16 : 19] = '\0';
        add_tick(ticks, ruler, value, text.text);
    }
}

glia_ticks glia_ticks_of(const glia_ruler *ruler, bool is_upright) {
    const bool has_dates = ruler->kind == GLIA_DATES && ruler->low > -7e5 && ruler->high < 2.9e6;
    const double span = ruler->kind == GLIA_LOGARITHMIC ? log10(ruler->high / ruler->low)
                                                        : ruler->high - ruler->low;
    const double pixels = fabs(ruler->to - ruler->from);
    glia_ticks ticks = {0};
    double gap = is_upright ? fmin(48, fmax(GLIA_LINE, pixels / 7.5)) : 48;
    for (int tries = 0; tries < 8; tries++) {
        ticks = (glia_ticks){0};
        (has_dates                         ? tick_dates
         : ruler->kind == GLIA_LOGARITHMIC ? tick_powers
                                           : tick_numbers)(&ticks, ruler, span * gap / pixels);
        if (is_upright || ticks.count < 2 ||
            glia_place_on(ruler, ticks.values[1]) - glia_place_on(ruler, ticks.values[0]) >
                ticks.widest + 10)
            break;
        gap *= 1.4;
    }
    return ticks;
}

void glia_put_across(glia_writer *out, const glia_ruler *x, double top, double bottom) {
    const glia_ticks ticks = glia_ticks_of(x, false);
    glia_put_format(out, "<g class=\"across\">\n");
    for (size_t i = 0; i < ticks.count; i++) {
        const double at = glia_place_on(x, ticks.values[i]);
        glia_put_line(out, at, top, at, bottom + 4, "stroke=\"#e4e4e4\"");
        glia_put_label(out, (glia_label){.x = at, .y = bottom + 14, .anchor = GLIA_MIDDLE},
                       ticks.texts[i].text);
    }
    glia_put_format(out, "</g>\n");
    glia_put_label(out,
                   (glia_label){.x = (x->from + x->to) / 2,
                                .y = bottom + 36,
                                .anchor = GLIA_MIDDLE,
                                .room = x->to - x->from},
                   x->title);
}

void glia_begin_frame(glia_frame *frame, const char *title) {
    glia_writer *out = frame->out;
    glia_ruler *x = &frame->x;
    glia_ruler *y = &frame->y;
    y->to = GLIA_TOP;
    y->from = GLIA_TOP + (frame->is_square ? SQUARE : HEIGHT);
    const glia_ticks ticks = glia_ticks_of(y, true);
    x->from = 0;
    x->to = frame->is_square ? SQUARE : WIDTH;
    const double overhang = glia_ticks_of(x, false).widest / 2;
    x->from = ceil(fmax(GLIA_MARGIN + GLIA_LINE + 14 + ticks.widest, overhang));
    x->to += x->from;
    glia_begin_picture(out, x->to + GLIA_MARGIN + fmax(overhang, glia_legend_width(&frame->legend)),
                       y->from + 52, title);
    glia_put_across(out, x, y->to, y->from);
    glia_put_format(out, "<g class=\"up\">\n");
    for (size_t i = 0; i < ticks.count; i++) {
        const double at = glia_place_on(y, ticks.values[i]);
        glia_put_line(out, x->from - 4, at, x->to, at, "stroke=\"#e4e4e4\"");
        glia_put_label(out, (glia_label){.x = x->from - 7, .y = at, .anchor = GLIA_END},
                       ticks.texts[i].text);
    }
    glia_put_format(out,
                    "</g>\n<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                    "fill=\"none\" stroke=\"#888\"/>\n",
                    x->from, y->to, x->to - x->from, y->from - y->to);
    glia_put_label(out,
                   (glia_label){.x = GLIA_MARGIN + GLIA_LINE / 2.0,
                                .y = (y->from + y->to) / 2,
                                .anchor = GLIA_MIDDLE,
                                .room = y->from - y->to,
                                .is_upright = true},
                   y->title);
    glia_put_legend(out, &frame->legend, x->to + GLIA_MARGIN, y->to);
}

void glia_cover_path(glia_frame *frame, glia_path path) {
    for (size_t i = 0; i < path.count; i++) {
        glia_cover(&frame->x, path.x ? path.x[i] : path.first + (double)i);
        glia_cover(&frame->y, path.y[i * glia_max(1, path.y_stride)]);
    }
}

typedef struct column_of_points {
    size_t count;
    double x, last_x, first, least, most, last;
} column_of_points;

static void put_column(glia_writer *out, column_of_points *column, bool *is_drawing) {
    if (column->count == 0)
        return;
    glia_put_format(out, "%c%.1f %.1f", *is_drawing ? 'L' : 'M', column->x, column->first);
    if (column->least < fmin(column->first, column->last) ||
        column->most > fmax(column->first, column->last))
        glia_put_format(out, "V%.1fV%.1f", column->least, column->most);
    if (column->count > 1 || !*is_drawing)
        glia_put_format(out, "L%.1f %.1f", column->last_x, column->last);
    *is_drawing = true;
    column->count = 0;
}

void glia_put_path(const glia_frame *frame, glia_path path, size_t index) {
    column_of_points column = {0};
    bool is_drawing = false;
    glia_put_format(frame->out,
                    "<path class=\"line\" fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" "
                    "stroke-dasharray=\"%s\" "
                    "stroke-linejoin=\"round\"%s d=\"",
                    glia_colour_of(index).text, path.count > 1000 ? "1.3" : "2",
                    glia_dashes_of(index), index < GLIA_COLOURS ? " stroke-linecap=\"round\"" : "");
    for (size_t i = 0; i < path.count; i++) {
        const double x = glia_place_on(&frame->x, path.x ? path.x[i] : path.first + (double)i);
        const double y = glia_place_on(&frame->y, path.y[i * glia_max(1, path.y_stride)]);
        const bool is_seen = fabs(x) < 1e6 && fabs(y) < 1e6;
        if (!is_seen || fabs(x - column.x) >= 1)
            put_column(frame->out, &column, &is_drawing);
        is_drawing &= is_seen;
        if (is_seen && column.count == 0)
            column = (column_of_points){1, x, x, y, y, y, y};
        else if (is_seen)
            column = (column_of_points){
                column.count + 1,     column.x, x, column.first, fmin(column.least, y),
                fmax(column.most, y), y};
    }
    put_column(frame->out, &column, &is_drawing);
    glia_put_format(frame->out, "\"/>\n");
}

void glia_put_guide(const glia_frame *frame, double x1, double y1, double x2, double y2) {
    glia_put_line(frame->out, glia_place_on(&frame->x, x1), glia_place_on(&frame->y, y1),
                  glia_place_on(&frame->x, x2), glia_place_on(&frame->y, y2), GLIA_DASHED);
}

void glia_put_shades(glia_writer *out, glia_shading *shading, glia_ruler ruler, double x, double y,
                     double height) {
    enum { STEPS = 24 };
    ruler.from = y + height;
    ruler.to = y;
    glia_pad(&ruler, 0);
    for (size_t i = 0; i < STEPS; i++) {
        const double share = 1 - ((double)i + 0.5) / STEPS;
        glia_put_format(out,
                        "<rect x=\"%.1f\" y=\"%.1f\" width=\"12\" height=\"%.1f\" fill=\"%s\"/>\n",
                        x, y + height * (double)i / STEPS, height * (double)(STEPS - i) / STEPS,
                        shading(shading == glia_signed_shade_of ? 2 * share - 1 : share).text);
    }
    const glia_ticks ticks = glia_ticks_of(&ruler, true);
    for (size_t i = 0; i < ticks.count; i++) {
        const double at = glia_place_on(&ruler, ticks.values[i]);
        glia_put_line(out, x + 12, at, x + 16, at, "stroke=\"#222\"");
        glia_put_label(out, (glia_label){.x = x + 19, .y = at, .room = GLIA_BAR_WIDTH - 24},
                       ticks.texts[i].text);
    }
}
