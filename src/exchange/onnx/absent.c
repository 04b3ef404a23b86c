/* In place of this folder's other files, where their packages were not found. */
#include "exchange/formats.h"

static bool fail(glia_error *error) {
    return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "this glia was built without ONNX; install libprotobuf-c-dev, "
                     "protobuf-c-compiler and libonnx-dev, and build it again");
}

bool glia_import_onnx(glia_draft *draft, glia_span bytes, const char *path, glia_error *error) {
    (void)draft;
    (void)bytes;
    (void)path;
    return fail(error);
}

bool glia_export_onnx(const glia_lowered *lowered, glia_writer *out) {
    (void)lowered;
    return fail(out->error);
}
