/* The model file, as docs/model-file.md describes it. */
#ifndef GLIA_MODEL_FILE_H
#define GLIA_MODEL_FILE_H

#include "model/bytes.h"
#include "model/model.h"

/* Writes the content of the section that makes a model file a checkpoint. */
typedef void glia_state_writer(glia_writer *writer, const void *state);

/* `write_state` may be NULL. */
bool glia_model_write(const glia_model *model, const char *path, glia_state_writer *write_state,
                      const void *state, glia_error *error);

/* The file's bytes stay in `scratch`. `state` is a failed reader unless it is a checkpoint. */
glia_model *glia_model_read(glia_arena *scratch, const char *path, glia_reader *state,
                            glia_error *error);

bool glia_starts_as_model(glia_span bytes);
glia_model *glia_model_parse(glia_context *context, glia_span file, const char *name,
                             glia_reader *state, glia_error *error);

/* A model that owns all its parts, from one that may borrow them. */
glia_model *glia_model_copy(const glia_model *model, glia_error *error);

/* The sections of a model. A false result with the reader not failed has set the error. */
void glia_put_sections(glia_writer *writer, const glia_model *model);
bool glia_get_sections(glia_reader *reader, uint64_t version, glia_model *model, glia_error *error);

/* The end of the history's section. */
void glia_put_support(glia_writer *writer, const glia_support *support);
bool glia_get_support(glia_reader *reader, glia_support *support, glia_arena *arena,
                      glia_error *error);

#endif
