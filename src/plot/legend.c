#include "plot/canvas.h"

enum { KEYS_IN_COLUMN = 21, MARK_WIDTH = 26 };

void glia_add_key(glia_legend *legend, glia_mark mark, size_t index, const char *text,
                  const char *remark) {
    if (legend->count == GLIA_MOST_KEYS) {
        legend->left_out++;
        return;
    }
    legend->keys[legend->count].mark = mark;
    legend->keys[legend->count].index = index;
    legend->keys[legend->count].text = text;
    glia_format(legend->keys[legend->count++].remark, sizeof legend->keys->remark, "%s",
                remark ? remark : "");
}

static size_t line_count(const glia_legend *legend) {
    return legend->count + (legend->left_out > 0);
}

static size_t column_count(const glia_legend *legend) {
    return glia_max(1, glia_divide_up(line_count(legend), KEYS_IN_COLUMN));
}

static double widest(const glia_legend *legend, bool of_remarks) {
    double width = legend->left_out && !of_remarks ? 100 : 0;
    for (size_t i = 0; i < legend->count; i++)
        width = fmax(width,
                     glia_text_width(of_remarks ? legend->keys[i].remark : legend->keys[i].text));
    return fmin(width, GLIA_LONGEST_LABEL) + (width > 0 ? 8 : 0);
}

double glia_legend_width(const glia_legend *legend) {
    return legend->count ? (MARK_WIDTH + widest(legend, false) + widest(legend, true) + 6) *
                               (double)column_count(legend)
                         : 0;
}

double glia_legend_height(const glia_legend *legend) {
    return GLIA_LINE * (double)glia_divide_up(line_count(legend), column_count(legend));
}

void glia_put_legend(glia_writer *out, const glia_legend *legend, double x, double y) {
    const size_t lines = glia_divide_up(line_count(legend), column_count(legend));
    glia_put_format(out, "<g class=\"legend\">\n");
    for (size_t i = 0; i < line_count(legend); i++) {
        const size_t column = i / lines;
        const glia_label at = {.x = x + MARK_WIDTH +
                                    (double)column * glia_legend_width(legend) /
                                        (double)column_count(legend),
                               .y = y + ((double)(i % lines) + 0.5) * GLIA_LINE,
                               .room = GLIA_LONGEST_LABEL};
        char more[40];
        glia_format(more, sizeof more, "and %zu more", legend->left_out);
        glia_put_label(out, at, i < legend->count ? legend->keys[i].text : more);
        if (i < legend->count)
            glia_put_mark(out, legend->keys[i].mark, legend->keys[i].index, at.x - 15, at.y);
        if (i < legend->count && legend->keys[i].remark[0])
            glia_put_label(out, (glia_label){.x = at.x + widest(legend, false), .y = at.y},
                           legend->keys[i].remark);
    }
    glia_put_format(out, "</g>\n");
}
