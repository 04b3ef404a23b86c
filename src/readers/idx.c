/* IDX, the format of MNIST: two zero bytes, a type, a rank, then 32-bit sizes and the values, all
 * big-endian. */
#include "readers/raw_array.h"

#include "base/error.h"

typedef struct idx_type {
    unsigned char code;
    glia_item_kind kind;
    size_t size;
} idx_type;

static const idx_type *type_of(const glia_source *source) {
    static const idx_type types[] = {{0x08, GLIA_ITEM_UNSIGNED, 1}, {0x09, GLIA_ITEM_SIGNED, 1},
                                     {0x0b, GLIA_ITEM_SIGNED, 2},   {0x0c, GLIA_ITEM_SIGNED, 4},
                                     {0x0d, GLIA_ITEM_FLOAT, 4},    {0x0e, GLIA_ITEM_FLOAT, 8}};
    for (size_t i = 0; source->content.size >= 4 && i < GLIA_COUNT(types); i++)
        if ((unsigned char)source->content.bytes[2] == types[i].code)
            return &types[i];
    return NULL;
}

bool glia_is_idx(const glia_source *source) {
    return glia_source_starts_with(source, "\0\0", 2) && type_of(source);
}

bool glia_read_idx(glia_reading *reading, glia_error *error) {
    glia_source *source = &reading->source;
    const idx_type *type = type_of(source);
    const size_t rank = (unsigned char)source->content.bytes[3];
    if (rank < 1 || rank > GLIA_MOST_AXES)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s: an IDX file has 1 to %d axes, not %zu",
                         source->name, GLIA_MOST_AXES, rank);
    glia_raw_array array = {.offset = 4 + 4 * rank,
                            .kind = type->kind,
                            .item_size = type->size,
                            .big_endian = true,
                            .rank = rank};
    if (!glia_read_header(source, array.offset, error))
        return false;
    for (size_t axis = 0; axis < rank; axis++)
        array.sizes[axis] = (size_t)glia_load_bits(source->content.bytes + 4 + 4 * axis, 4, true);
    return glia_read_raw_array(reading, &array, error);
}
