#include "readers/raw_array.h"

#include "base/number.h"
#include "data/missing.h"

#include <string.h>

bool glia_read_header(glia_source *source, size_t size, glia_error *error) {
    return glia_source_fill(source, size, error) &&
           (source->content.size >= size ||
            GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is cut off inside its header", source->name));
}

/* IEEE 754 binary16: a sign, five bits of exponent and ten of fraction. */
static double half_value(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction != 0 ? (double)NAN : HUGE_VAL;
    return bits >> 15 ? -size : size;
}

static double item_value(const glia_raw_array *array, const char *item) {
    const glia_double_bits wide = {glia_load_bits(item, array->item_size, array->big_endian)};
    const glia_float_bits narrow = {(uint32_t)wide.bits};
    const uint64_t sign = UINT64_C(1) << (8 * array->item_size - 1);
    if (array->kind == GLIA_ITEM_UNSIGNED)
        return (double)wide.bits;
    if (array->kind == GLIA_ITEM_SIGNED)
        return (double)(int64_t)((wide.bits ^ sign) - sign);
    if (array->item_size == 2)
        return half_value(wide.bits);
    return array->item_size == 4 ? (double)narrow.value : wide.value;
}

/* Rewrites a text item in place as UTF-8, which is never longer. */
static glia_span item_text(const glia_raw_array *array, char *item) {
    if (array->kind == GLIA_ITEM_BYTES)
        return (glia_span){item, strnlen(item, array->item_size)};
    size_t length = 0;
    for (size_t at = 0; at < array->item_size; at += 4) {
        const uint64_t code = glia_load_bits(item + at, 4, array->big_endian);
        const unsigned more = 0U + (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
        if (code == 0)
            break;
        item[length++] = (char)((more ? 0xff80U >> more : 0) | (code & 0x1fffff) >> 6 * more);
        for (unsigned i = more; i-- > 0;)
            item[length++] = (char)(0x80 | (code >> 6 * i & 0x3f));
    }
    return (glia_span){item, length};
}

/* Where the item with this row-major index lies in the file. */
static size_t stored_index(const glia_raw_array *array, size_t index) {
    size_t stored = 0;
    for (size_t axis = array->rank; array->column_major && axis-- > 0; index /= array->sizes[axis])
        stored = stored * array->sizes[axis] + index % array->sizes[axis];
    return array->column_major ? stored : index;
}

static bool is_text(const glia_raw_array *array) {
    return array->kind == GLIA_ITEM_BYTES || array->kind == GLIA_ITEM_UNICODE;
}

/* The narrowest type of cell that holds the items exactly, and NaN if need be. */
static glia_type cell_type(const glia_raw_array *array, bool needs_nan) {
    if (array->kind == GLIA_ITEM_UNSIGNED && array->item_size == 1 && !needs_nan)
        return GLIA_TYPE_UINT8;
    const size_t most = array->kind == GLIA_ITEM_FLOAT ? 4 : 2;
    return array->item_size <= most && !is_text(array) ? GLIA_TYPE_FLOAT : GLIA_TYPE_DOUBLE;
}

static bool is_usable_as_stored(const glia_raw_array *array, glia_type type) {
    const bool native = array->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return !array->column_major &&
           (type == GLIA_TYPE_UINT8 ||
            (array->kind == GLIA_ITEM_FLOAT && native && array->item_size == glia_cell_size(type) &&
             array->offset % array->item_size == 0));
}

static bool convert_text(const glia_reading *reading, glia_span text, glia_heading *heading,
                         size_t row, double *cell, glia_error *error) {
    if (glia_utf8_length(text) < text.length)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s: row %zu is not Unicode text",
                         reading->source.name, row + 1);
    if (glia_is_usually_missing(text) || glia_lists_word(reading->data->missing, text))
        text.length = 0;
    return glia_heading_add_word(heading, text, cell, error);
}

static double convert_number(const glia_reading *reading, const glia_raw_array *array,
                             const char *item, glia_type type) {
    const double value = item_value(array, item);
    const char *missing = reading->data->missing;
    return missing && glia_lists_number(missing, value, type == GLIA_TYPE_FLOAT) ? (double)NAN
                                                                                 : value;
}

/* NumPy turns a whole table into text if one of its columns is. */
static bool judge_text(const glia_reading *reading, glia_data_block *block, glia_error *error) {
    for (size_t i = 0; block->headings && !block->is_target && i < block->cells.columns; i++) {
        const glia_dictionary *words = &block->headings[i].words;
        size_t numbers = 0;
        double value;
        while (numbers < words->count &&
               glia_parse_number(glia_span_of(glia_dictionary_words(words)[numbers]), &value))
            numbers++;
        if (numbers == words->count && numbers > 2 &&
            !glia_heading_set_problem(&block->headings[i], error,
                                      "%s: column %zu holds numbers as text; save the numbers in "
                                      "an array of their own, or the table as CSV",
                                      reading->source.name, i + 1))
            return false;
    }
    return true;
}

static bool convert(glia_reading *reading, const glia_raw_array *array, size_t count,
                    glia_data_block *block, glia_error *error) {
    const glia_type type = block->cells.type;
    const size_t columns = block->cells.columns;
    void *cells = glia_allocate(&reading->data->arena, count, glia_cell_size(type), error);
    if (cells && is_text(array) && count > 0)
        block->headings = glia_data_new_headings(reading->data, columns, error);
    if (!cells || (is_text(array) && count > 0 && !block->headings))
        return false;
    block->cells.first = cells;
    for (size_t i = 0; i < count; i++) {
        char *item = reading->source.content.bytes + array->offset +
                     stored_index(array, i) * array->item_size;
        if (type == GLIA_TYPE_UINT8)
            ((uint8_t *)cells)[i] = (uint8_t)*item;
        else if (type == GLIA_TYPE_FLOAT)
            ((float *)cells)[i] = (float)convert_number(reading, array, item, type);
        else if (!is_text(array))
            ((double *)cells)[i] = convert_number(reading, array, item, type);
        else if (!convert_text(reading, item_text(array, item), &block->headings[i % columns],
                               i / columns, (double *)cells + i, error))
            return false;
    }
    glia_buffer_release(&reading->source.content);
    return judge_text(reading, block, error);
}

static bool read_body(glia_source *source, size_t size, glia_error *error) {
    if (!glia_source_fill(source, glia_plus(size, 1), error))
        return false;
    if (source->content.size < size)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s is cut off: it has %zu bytes, but its header promises %zu",
                         source->name, source->content.size, size);
    return source->content.size == size ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s goes on past the %zu bytes of its array",
                     source->name, size);
}

bool glia_read_raw_array(glia_reading *reading, const glia_raw_array *array, glia_error *error) {
    const size_t rows = array->rank > 0 ? array->sizes[0] : 1;
    size_t columns = 1;
    glia_data_block block = {.is_target = reading->is_target,
                             .is_integer = array->kind <= GLIA_ITEM_SIGNED};
    for (size_t axis = 1; axis < array->rank; axis++) {
        columns = glia_times(columns, array->sizes[axis]);
        if (array->rank <= GLIA_MAX_RANK + 1)
            block.shape.sizes[block.shape.rank++] = array->sizes[axis];
    }
    const size_t count = glia_times(rows, columns);
    if (!glia_data_check_size(reading->source.name, rows, columns, error) ||
        !read_body(&reading->source, glia_plus(array->offset, glia_times(count, array->item_size)),
                   error))
        return false;
    block.cells = glia_cells_of(reading->source.content.bytes + array->offset,
                                cell_type(array, reading->data->missing), columns);
    return ((!reading->data->missing && is_usable_as_stored(array, block.cells.type)) ||
            convert(reading, array, count, &block, error)) &&
           glia_data_add(reading->data, block, rows, error);
}
