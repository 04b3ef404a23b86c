/* The section of the model file that lists a support vector machine's vectors. */
#include "model/file.h"

#include "base/bits.h"
#include "base/bounds.h"

enum { ROW_SIZE = 4, LEAST_MACHINE = 4 * 8 };

static void put_rows(glia_writer *writer, const size_t *rows, size_t count) {
    for (size_t i = 0; rows && i < count; i++)
        glia_put_integer(writer, rows[i], ROW_SIZE);
}

void glia_put_support(glia_writer *writer, const glia_support *support) {
    glia_put_size(writer, support->machine_count);
    if (support->machine_count == 0)
        return;
    glia_put_size(writer, support->rows != NULL);
    glia_put_size(writer, support->count);
    put_rows(writer, support->rows, support->count);
    for (size_t m = 0; m < support->machine_count; m++) {
        const glia_machine *own = &support->machines[m];
        glia_put_double(writer, own->bias);
        glia_put_double(writer, own->objective);
        glia_put_double(writer, own->margin);
        glia_put_size(writer, own->count);
        put_rows(writer, own->rows, own->count);
        for (size_t i = 0; own->rows && i < own->count; i++)
            glia_put_integer(writer, (glia_float_bits){.value = (float)own->coefficients[i]}.bits,
                             sizeof(float));
    }
}

static const size_t *get_rows(glia_reader *reader, size_t count, glia_arena *arena,
                              glia_error *error) {
    size_t *rows = glia_allocate(arena, count, sizeof *rows, error);
    for (size_t i = 0; rows && i < count; i++)
        rows[i] = (size_t)glia_get_integer(reader, ROW_SIZE);
    return rows;
}

static bool get_machine(glia_reader *reader, bool lists, glia_machine *own, glia_arena *arena,
                        glia_error *error) {
    own->bias = glia_get_double(reader);
    own->objective = glia_get_double(reader);
    own->margin = glia_get_double(reader);
    own->count = lists ? glia_get_count(reader, ROW_SIZE + sizeof(float))
                       : glia_get_size(reader, GLIA_MAX_ROWS);
    if (!lists)
        return true;
    double *coefficients = glia_allocate(arena, own->count, sizeof *coefficients, error);
    own->rows = get_rows(reader, own->count, arena, error);
    own->coefficients = coefficients;
    for (size_t i = 0; coefficients && i < own->count; i++)
        coefficients[i] =
            (double)(glia_float_bits){.bits = (uint32_t)glia_get_integer(reader, sizeof(float))}
                .value;
    return own->rows && coefficients;
}

bool glia_get_support(glia_reader *reader, glia_support *support, glia_arena *arena,
                      glia_error *error) {
    support->machine_count = glia_get_count(reader, LEAST_MACHINE);
    if (support->machine_count == 0)
        return true;
    const bool lists = glia_get_size(reader, 1);
    glia_machine *machines = glia_allocate(arena, support->machine_count, sizeof *machines, error);
    support->count =
        lists ? glia_get_count(reader, ROW_SIZE) : glia_get_size(reader, GLIA_MAX_ROWS);
    support->rows = lists ? get_rows(reader, support->count, arena, error) : NULL;
    support->machines = machines;
    bool ok = machines && (!lists || support->rows);
    for (size_t m = 0; ok && m < support->machine_count; m++)
        ok = get_machine(reader, lists, &machines[m], arena, error);
    return ok;
}
