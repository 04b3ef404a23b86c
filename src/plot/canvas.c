#include "plot/canvas.h"

#include <limits.h>

static size_t character_size(glia_span text) {
    const unsigned char lead = (unsigned char)text.start[0];
    const size_t size = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    return size <= text.length && glia_utf8_length((glia_span){text.start, size}) == size ? size
                                                                                          : 1;
}

/* Stray bytes, controls, U+FFFE and U+FFFF, and the overrides of the direction of writing. */
static bool is_unfit(const char *at, size_t size) {
    const unsigned char *bytes = (const unsigned char *)at;
    const unsigned code =
        size == 3 ? (bytes[0] & 15U) << 12 | (bytes[1] & 63U) << 6 | (bytes[2] & 63U) : 0;
    return (size == 1 && bytes[0] >= 0x80) || glia_is_control(at) || code >= 0xfffe ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void glia_put_escaped(glia_writer *out, glia_span text) {
    for (size_t size; text.length > 0; text.start += size, text.length -= size) {
        size = character_size(text);
        if (strchr("\t\r\n", *text.start))
            glia_put_bytes(out, " ", 1);
        else if (is_unfit(text.start, size))
            glia_put_format(out, "&#xfffd;");
        else if (strchr("<>&\"'", *text.start))
            glia_put_format(out, "&#%d;", *text.start);
        else
            glia_put_bytes(out, text.start, size);
    }
}

/* A character's width counts at its first byte. Cyrillic capitals start with 0xd0. */
static double byte_width(char c) {
    const unsigned char byte = (unsigned char)c;
    if (byte >= 0x80)
        return GLIA_FONT * (byte < 0xc0                   ? 0
                            : byte < 0xe0 && byte != 0xd0 ? 0.8
                            : byte < 0xf0                 ? 1.05
                                                          : 1.3);
    if (strchr("iljtfrI.,:;'!|()[]-/ ", c))
        return GLIA_FONT * 0.4;
    return GLIA_FONT * (strchr("mwMW@%", c)                          ? 1
                        : (c >= 'a' && c <= 'z') || glia_is_digit(c) ? 0.64
                                                                     : 0.8);
}

double glia_text_width(const char *text) {
    double width = 0;
    for (; *text; text++)
        width += byte_width(*text);
    return width;
}

/* Long names often differ only at their ends, so it is the middle that goes. */
static void put_shortened(glia_writer *out, const char *text, double room) {
    const glia_span whole = glia_span_of(text);
    size_t head = 0;
    size_t tail = whole.length;
    double left = room - GLIA_FONT;
    while (left - byte_width(text[head]) >= 0.4 * (room - GLIA_FONT))
        left -= byte_width(text[head++]);
    for (size_t at = tail; at > head && (left -= byte_width(text[at - 1])) >= 0; at--)
        tail = byte_width(text[at - 1]) > 0 ? at - 1 : tail;
    glia_put_escaped(out, (glia_span){text, head});
    glia_put_format(out, "&#8230;");
    glia_put_escaped(out, (glia_span){text + tail, whole.length - tail});
    glia_put_format(out, "<title>");
    glia_put_escaped(out, (glia_span){text, glia_min(whole.length, 300)});
    glia_put_format(out, "</title>");
}

static void put_fitted(glia_writer *out, const char *text, double room) {
    if (room > GLIA_FONT && glia_text_width(text) > room)
        put_shortened(out, text, room);
    else
        glia_put_escaped(out, glia_span_of(text));
    glia_put_format(out, "</text>\n");
}

void glia_put_label(glia_writer *out, glia_label at, const char *text) {
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    glia_put_format(out, "<text x=\"%.1f\" y=\"%.1f\"%s%s", at.x, at.y + 0.35 * GLIA_FONT,
                    anchors[at.anchor], at.is_white ? " fill=\"#fff\"" : "");
    if (at.is_upright)
        glia_put_format(out, " transform=\"rotate(-90 %.1f %.1f)\"", at.x, at.y);
    glia_put_format(out, ">");
    put_fitted(out, text, at.room);
}

void glia_begin_picture(glia_writer *out, double width, double height, const char *title) {
    const double boldness = 1.3;
    width = ceil(fmax(width, fmin(640, boldness * glia_text_width(title) + 2 * GLIA_MARGIN + 1)));
    glia_put_format(out,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                    "viewBox=\"0 0 %.0f %.0f\" "
                    "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"%d\" fill=\"#222\" "
                    "role=\"img\">\n<title>",
                    width, ceil(height), width, ceil(height), GLIA_FONT);
    glia_put_escaped(out, (glia_span){title, strnlen(title, 300)});
    glia_put_format(out,
                    "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                    "<text x=\"%d\" y=\"24\" font-size=\"15\" font-weight=\"bold\">",
                    GLIA_MARGIN);
    put_fitted(out, title, (width - 2 * GLIA_MARGIN) / boldness);
}

void glia_end_picture(glia_writer *out) {
    glia_put_format(out, "</svg>\n");
}

void glia_put_line(glia_writer *out, double x1, double y1, double x2, double y2,
                   const char *style) {
    glia_put_format(out, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" %s/>\n", x1, y1, x2,
                    y2, style);
}

static glia_colour colour_between(const uint32_t *stops, size_t count, double share) {
    const double place = fmin(fmax(share, 0), 1) * (double)(count - 1);
    const size_t below = (size_t)place;
    const size_t above = glia_min(below + 1, count - 1);
    unsigned parts[3];
    for (size_t i = 0; i < 3; i++) {
        const double from = stops[below] >> (16 - CHAR_BIT * i) & UCHAR_MAX;
        parts[i] =
            (unsigned)lround(from + ((stops[above] >> (16 - CHAR_BIT * i) & UCHAR_MAX) - from) *
                                        (place - (double)below));
    }
    glia_colour colour = {.is_dark = 3 * parts[0] + 6 * parts[1] + parts[2] < 1250};
    glia_format(colour.text, sizeof colour.text, "#%06x",
                (parts[0] << 16 | parts[1] << 8 | parts[2]) & 0xffffff);
    return colour;
}

glia_colour glia_colour_of(size_t index) {
    static const uint32_t colours[GLIA_COLOURS] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                   0x56b4e9, 0xd55e00, 0x777777};
    return colour_between(&colours[index % GLIA_COLOURS], 1, 0);
}

const char *glia_dashes_of(size_t index) {
    static const char *const dashes[GLIA_SHAPES] = {"none", "7 3", "2 2", "8 2 2 2"};
    return dashes[index / GLIA_COLOURS % GLIA_SHAPES];
}

glia_colour glia_shade_of(double share) {
    static const uint32_t stops[] = {0xf4f5d0, 0xb5e0bd, 0x4fb3c1, 0x236aab, 0x13215c};
    return colour_between(stops, GLIA_COUNT(stops), share);
}

glia_colour glia_signed_shade_of(double share) {
    static const uint32_t stops[] = {0xb04300, 0xf2a96b, 0xf8f8f8, 0x74b4dc, 0x005a94};
    return colour_between(stops, GLIA_COUNT(stops), (share + 1) / 2);
}

/* Neighbouring indices differ in both colour and shape, and the first 28 in one of them. */
static void put_point(glia_writer *out, size_t index, double x, double y, bool is_large) {
    static const char *const shapes[GLIA_SHAPES] = {
        "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m0-4.6l4.4 7.6h-8.8z",
        "m-3.2-3.2h6.4v6.4h-6.4z", "m0-4.6l4.2 4.6-4.2 4.6-4.2-4.6z"};
    const glia_colour colour = glia_colour_of(index);
    glia_put_format(out,
                    "<path d=\"M%.1f %.1f%s\" fill=\"%s\" stroke=\"%s\" stroke-width=\"%s\"/>\n", x,
                    y, shapes[index % GLIA_SHAPES], colour.text, is_large ? colour.text : "#fff",
                    is_large ? "4" : ".6");
}

void glia_put_mark(glia_writer *out, glia_mark mark, size_t index, double x, double y) {
    char style[100];
    glia_format(style, sizeof style, "stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"%s\"",
                glia_colour_of(index).text, glia_dashes_of(index));
    if (mark == GLIA_MARK_POINT || mark == GLIA_MARK_LARGE_POINT)
        put_point(out, index, x, y, mark == GLIA_MARK_LARGE_POINT);
    else if (mark == GLIA_MARK_LINE || mark == GLIA_MARK_DASHES)
        glia_put_line(out, x - 10, y, x + 10, y, mark == GLIA_MARK_LINE ? style : GLIA_DASHED);
    else if (mark == GLIA_MARK_AREA)
        glia_put_format(out,
                        "<rect x=\"%.1f\" y=\"%.1f\" width=\"12\" height=\"12\" fill=\"%s\"/>\n",
                        x - 6, y - 6, glia_colour_of(index).text);
    else if (mark == GLIA_MARK_RING)
        glia_put_format(out,
                        "<circle class=\"ring\" cx=\"%.1f\" cy=\"%.1f\" r=\"7\" fill=\"none\" "
                        "stroke=\"#222\"/>\n",
                        x, y);
    else if (mark == GLIA_MARK_CROSS)
        glia_put_format(out,
                        "<path class=\"cross\" d=\"M%.1f %.1fm-5-5l10 10m0-10l-10 10\" "
                        "stroke=\"#000\" stroke-width=\"2\"/>\n",
                        x, y);
}
