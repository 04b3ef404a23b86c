/* One call for each format of model that glia reads or writes, beside its own. */
#ifndef GLIA_EXCHANGE_FORMATS_H
#define GLIA_EXCHANGE_FORMATS_H

#include "exchange/draft.h"
#include "model/bytes.h"
#include "model/lowering.h"

/* Their messages leave out the file's name. Text ends in a zero byte. */
bool glia_import_fann(glia_draft *draft, const char *text, glia_error *error);
bool glia_import_libsvm(glia_draft *draft, const char *text, glia_error *error);

/* `path` is NULL if the bytes come from no folder. */
bool glia_import_onnx(glia_draft *draft, glia_span bytes, const char *path, glia_error *error);
bool glia_export_onnx(const glia_lowered *lowered, glia_writer *out);

#endif
