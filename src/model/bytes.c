#include "model/bytes.h"

#include "base/bits.h"
#include "base/number.h"

enum { TAG_SIZE = 4, SIZE_SIZE = 8 };

/* Adds `size` bytes for the caller to fill; NULL after a failure. */
static char *extend(glia_writer *writer, size_t size) {
    writer->failed = writer->failed || !glia_buffer_reserve(&writer->out, size, writer->error);
    if (writer->failed)
        return NULL;
    writer->out.size += size;
    return writer->out.bytes + writer->out.size - size;
}

void glia_put_bytes(glia_writer *writer, const void *bytes, size_t size) {
    char *to = extend(writer, size);
    if (to && size > 0)
        memcpy(to, bytes, size);
}

void glia_put_format(glia_writer *writer, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    glia_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    glia_put_bytes(writer, text, strlen(text));
}

void glia_put_integer(glia_writer *writer, uint64_t value, size_t size) {
    char *to = extend(writer, size);
    if (to)
        glia_store_little(to, size, value);
}

void glia_put_size(glia_writer *writer, uint64_t value) {
    glia_put_integer(writer, value, SIZE_SIZE);
}

void glia_put_double(glia_writer *writer, double value) {
    glia_put_size(writer, (glia_double_bits){.value = value}.bits);
}

void glia_put_text(glia_writer *writer, const char *text) {
    const glia_span span = glia_span_of(text);
    glia_put_size(writer, span.length);
    glia_put_bytes(writer, span.start, span.length);
}

static glia_tensor tensor_at(const glia_network *network, size_t index) {
    return network->layers[index / GLIA_TENSOR_ROLES].tensors[index % GLIA_TENSOR_ROLES];
}

void glia_put_parameters(glia_writer *writer, const glia_network *network, const float *flat) {
    char *to = extend(writer, glia_times(network->parameter_count, sizeof(float)));
    for (size_t i = 0; to && i < network->layer_count * GLIA_TENSOR_ROLES; i++) {
        const glia_tensor tensor = tensor_at(network, i);
        for (size_t row = 0; row < tensor.rows; row++)
            for (size_t column = 0; column < tensor.columns; column++, to += sizeof(float))
                glia_store_little(
                    to, sizeof(float),
                    (glia_float_bits){.value = flat[glia_tensor_index(tensor, row, column)]}.bits);
    }
}

void glia_patch_size(glia_writer *writer, size_t offset, uint64_t value) {
    if (!writer->failed)
        glia_store_little(writer->out.bytes + offset, SIZE_SIZE, value);
}

size_t glia_begin_section(glia_writer *writer, const char tag[4]) {
    glia_put_bytes(writer, tag, TAG_SIZE);
    glia_put_size(writer, 0);
    return writer->out.size;
}

void glia_end_section(glia_writer *writer, size_t start) {
    glia_patch_size(writer, start - SIZE_SIZE, writer->out.size - start);
}

bool glia_expect(glia_reader *reader, bool holds) {
    reader->failed |= !holds;
    return !reader->failed;
}

/* NULL after a failure. */
static const char *take(glia_reader *reader, size_t size) {
    if (!glia_expect(reader, size <= reader->left))
        return NULL;
    reader->at += size;
    reader->left -= size;
    return reader->at - size;
}

uint64_t glia_get_integer(glia_reader *reader, size_t size) {
    const char *from = take(reader, size);
    return from ? glia_load_bits(from, size, false) : 0;
}

size_t glia_get_size(glia_reader *reader, size_t most) {
    const uint64_t value = glia_get_integer(reader, SIZE_SIZE);
    return glia_expect(reader, value <= most) ? (size_t)value : 0;
}

size_t glia_get_count(glia_reader *reader, size_t size) {
    return glia_get_size(reader, reader->left / size);
}

double glia_get_double(glia_reader *reader) {
    return (glia_double_bits){.bits = glia_get_integer(reader, sizeof(double))}.value;
}

glia_span glia_get_text(glia_reader *reader) {
    const size_t length = glia_get_count(reader, 1);
    const char *start = take(reader, length);
    if (start && glia_expect(reader, !memchr(start, '\0', length)))
        return (glia_span){start, length};
    return (glia_span){"", 0};
}

void glia_get_parameters(glia_reader *reader, const glia_network *network, float *flat) {
    const char *from = take(reader, glia_times(network->parameter_count, sizeof(float)));
    bool finite = true;
    for (size_t i = 0; from && i < network->layer_count * GLIA_TENSOR_ROLES; i++) {
        const glia_tensor tensor = tensor_at(network, i);
        for (size_t row = 0; row < tensor.rows; row++) {
            for (size_t column = 0; column < tensor.columns; column++, from += sizeof(float)) {
                const glia_float_bits number = {
                    (uint32_t)glia_load_bits(from, sizeof(float), false)};
                flat[glia_tensor_index(tensor, row, column)] = number.value;
                finite &= isfinite(number.value) != 0;
            }
        }
    }
    glia_expect(reader, finite);
}

glia_reader glia_get_section(glia_reader *reader, const char tag[4]) {
    const char *found = take(reader, TAG_SIZE);
    glia_expect(reader, found && memcmp(found, tag, TAG_SIZE) == 0);
    const size_t size = glia_get_count(reader, 1);
    const char *start = take(reader, size);
    return (glia_reader){start, start ? size : 0, !start};
}
