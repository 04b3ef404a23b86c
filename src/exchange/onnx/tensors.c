/* An ONNX tensor's numbers, from its typed fields, its raw bytes, or a file beside the model. */
#include "exchange/onnx/walk.h"

#include "base/bits.h"
#include "base/number.h"

#include "base/system.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool glia_walk_new_constant(glia_walk *walk, glia_value *out, glia_list sizes) {
    *out = (glia_value){.kind = GLIA_VALUE_CONSTANT,
                        .sizes = sizes,
                        .count = glia_list_product(sizes),
                        .uses = out->uses};
    out->numbers =
        glia_allocate(walk->draft->scratch, out->count, sizeof *out->numbers, walk->draft->error);
    return out->numbers != NULL;
}

static const char *external_setting(const onnx_tensor *tensor, const char *key, const char *usual) {
    for (size_t i = 0; i < tensor->n_external_data; i++)
        if (glia_span_is(glia_span_of(tensor->external_data[i]->key), key) &&
            tensor->external_data[i]->value)
            return tensor->external_data[i]->value;
    return usual;
}

/* Links are resolved first, so that none leads out of the folder. */
static bool find_external(glia_walk *walk, const char *location, char found[PATH_MAX]) {
    char folder[PATH_MAX];
    char path[2 * PATH_MAX];
    if (!walk->path)
        return glia_walk_refuse(
            walk, "its weights are in %.100s, so the model must be a file in a folder", location);
    glia_format(path, sizeof path, "%s", walk->path);
    if (location[0] == '/' || strstr(location, "../") || !realpath(dirname(path), folder))
        return glia_walk_refuse(walk, "its weights, %.100s, must lie inside the model's own folder",
                                location);
    glia_format(path, sizeof path, "%s/%s", folder, location);
    if (!realpath(path, found)) {
        glia_set_system_error(walk->draft->error, "open the file of weights", path, errno);
        return false;
    }
    const size_t length = strlen(folder);
    return (strncmp(found, folder, length) == 0 && (found[length] == '/' || length == 1)) ||
           glia_walk_refuse(walk, "its weights, %.100s, must lie inside the model's own folder",
                            location);
}

static bool read_external(glia_walk *walk, const onnx_tensor *tensor, glia_buffer *bytes,
                          size_t size) {
    const char *location = external_setting(tensor, "location", "");
    const char *stated = external_setting(tensor, "length", NULL);
    char path[PATH_MAX];
    struct stat status;
    uint64_t offset = 0;
    uint64_t length = size;
    if (!find_external(walk, location, path))
        return false;
    if (!glia_parse_count(glia_span_of(external_setting(tensor, "offset", "0")), &offset) ||
        (stated && !glia_parse_count(glia_span_of(stated), &length)) || length != size ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode) || offset > (uint64_t)status.st_size ||
        length > (uint64_t)status.st_size - offset)
        return glia_walk_refuse(walk, "%.100s is cut off, or does not belong to this model",
                                location);
    if (!glia_buffer_reserve(bytes, size, walk->draft->error))
        return false;
    FILE *file = fopen(path, "rbe");
    const bool ok = file && fseeko(file, (off_t)offset, SEEK_SET) == 0 &&
                    fread(bytes->bytes, 1, size, file) == size;
    if (!ok)
        glia_set_system_error(walk->draft->error, "read", path, errno);
    if (file)
        fclose(file);
    return ok;
}

static size_t size_of(int type) {
    if (type == ONNX_TYPE(DOUBLE) || type == ONNX_TYPE(INT64))
        return sizeof(int64_t);
    return type == ONNX_TYPE(FLOAT) || type == ONNX_TYPE(INT32) ? sizeof(int32_t)
                                                                : type == ONNX_TYPE(BOOL);
}

static double raw_number(int type, const char *at) {
    const uint64_t bits = glia_load_bits(at, size_of(type), false);
    if (type == ONNX_TYPE(FLOAT))
        return (double)(glia_float_bits){(uint32_t)bits}.value;
    if (type == ONNX_TYPE(DOUBLE))
        return (glia_double_bits){.bits = bits}.value;
    return type == ONNX_TYPE(INT64) ? (double)(int64_t)bits : (double)(int32_t)bits;
}

static size_t typed_count(const onnx_tensor *tensor) {
    switch (tensor->data_type) {
    case ONNX_TYPE(FLOAT):
        return tensor->n_float_data;
    case ONNX_TYPE(DOUBLE):
        return tensor->n_double_data;
    case ONNX_TYPE(INT64):
        return tensor->n_int64_data;
    case ONNX_TYPE(STRING):
        return tensor->n_string_data;
    default:
        return tensor->n_int32_data;
    }
}

static double typed_number(const onnx_tensor *tensor, size_t i) {
    if (tensor->data_type == ONNX_TYPE(FLOAT))
        return (double)tensor->float_data[i];
    if (tensor->data_type == ONNX_TYPE(DOUBLE))
        return tensor->double_data[i];
    return tensor->data_type == ONNX_TYPE(INT64) ? (double)tensor->int64_data[i]
                                                 : (double)tensor->int32_data[i];
}

static bool refuse_type(glia_walk *walk, int type) {
    const ProtobufCEnumValue *known =
        protobuf_c_enum_descriptor_get_value(&glia_onnx__tensor_proto__data_type__descriptor, type);
    return glia_walk_refuse(walk, "it is of the type %s, but glia runs floats and doubles",
                            known ? known->name : "that ONNX added lately");
}

bool glia_walk_decode(glia_walk *walk, const onnx_tensor *tensor, glia_value *out) {
    const size_t size = size_of(tensor->data_type);
    const bool is_external =
        tensor->data_location == GLIA_ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
    const bool is_raw = size > 0 && (is_external || tensor->has_raw_data);
    glia_list sizes = {glia_min(tensor->n_dims, GLIA_ONNX_MOST_AXES), {0}};
    bool is_sound = sizes.count == tensor->n_dims;
    for (size_t i = 0; i < sizes.count; i++) {
        sizes.at[i] = tensor->dims[i];
        is_sound &= sizes.at[i] >= 0 && sizes.at[i] <= INT32_MAX;
    }
    const size_t count = glia_list_product(sizes);
    if (size == 0 && tensor->data_type != ONNX_TYPE(STRING))
        return refuse_type(walk, tensor->data_type);
    if (!is_sound || (is_raw ? !is_external && tensor->raw_data.len != glia_times(count, size)
                             : typed_count(tensor) != count))
        return glia_walk_refuse(walk, "it is damaged, as its sizes do not fit its numbers");
    glia_buffer external = {.arena = walk->draft->scratch};
    if ((is_raw && is_external &&
         !read_external(walk, tensor, &external, glia_times(count, size))) ||
        !glia_walk_new_constant(walk, out, sizes))
        return false;
    const char *raw = external.bytes ? external.bytes : (const char *)tensor->raw_data.data;
    for (size_t i = 0; size > 0 && i < count; i++)
        out->numbers[i] =
            is_raw ? raw_number(tensor->data_type, raw + i * size) : typed_number(tensor, i);
    out->numbers = size > 0 ? out->numbers : NULL;
    out->texts = tensor->string_data;
    out->is_integer =
        tensor->data_type != ONNX_TYPE(FLOAT) && tensor->data_type != ONNX_TYPE(DOUBLE);
    glia_buffer_release(&external);
    return true;
}
