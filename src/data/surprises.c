#include "data/surprises.h"

#include "base/context.h"
#include "base/error.h"
#include "data/totals.h"

/* Over a hundred deviations, or ranges. Of a column that is not scaled, though it may be centred,
 * nothing is known. */
static bool is_far(const glia_side *side, size_t column, double value) {
    const double centre = side->scaling.centre[column];
    const double scale = side->scaling.scale[column];
    const bool is_unscaled = fabs(scale - 1) < 1e-6 && (centre == 0 || fabs(centre) > 1e-3);
    return !is_unscaled && fabs((value - centre) * scale) > 100;
}

bool glia_is_wild(const glia_binding *binding, size_t row) {
    for (const glia_run *run = binding->runs; run < binding->runs + binding->run_count; run++)
        for (size_t j = 0; !run->categorical && j < run->cells.columns; j++)
            if (is_far(binding->side, run->first_column + j, glia_cell(&run->cells, row, j)))
                return true;
    return false;
}

/* A few notes say enough. */
typedef struct notary {
    const glia_side *side;
    const glia_data *data;
    size_t notes_left;
} notary;

static void note_column(notary *state, size_t column, const glia_totals *totals, size_t j) {
    enum { FEWEST_ROWS = 10 }; /* Fewer may all lack a cell by chance. */
    const glia_data *data = state->data;
    const double extreme =
        is_far(state->side, column, totals->minimum[j]) ? totals->minimum[j] : totals->maximum[j];
    const bool is_empty = totals->count[j] == 0;
    if (state->notes_left == 0 ||
        (is_empty ? data->rows < FEWEST_ROWS : !is_far(state->side, column, extreme)))
        return;
    const glia_column_label label =
        glia_label_column(glia_side_field(state->side, column)->name, column);
    state->notes_left--;
    if (is_empty)
        glia_note(data->arena.context, "%s: input %s is empty, so its training mean stands in",
                  data->name, label.text);
    else
        glia_note(data->arena.context,
                  "%s: input %s holds %g, far from anything in training; check its unit",
                  data->name, label.text, extreme);
}

static bool are_divided_pixels(const glia_side *side, const glia_run *run,
                               const glia_totals *totals) {
    double brightest = 0;
    for (size_t j = 0; j < run->cells.columns; j++)
        brightest = fmax(brightest, totals->maximum[j]);
    return side->scaling.scale[run->first_column] == GLIA_PIXEL_SCALE && brightest > 0 &&
           brightest <= 1;
}

bool glia_note_surprises(glia_arena *scratch, const glia_binding *inputs, const glia_data *data,
                         glia_error *error) {
    notary state = {inputs->side, data, 5};
    if (!data->arena.context || !data->arena.context->options.note)
        return true;
    for (const glia_run *run = inputs->runs; run < inputs->runs + inputs->run_count; run++) {
        glia_totals totals;
        if (run->categorical)
            continue;
        if (!glia_total_columns(&totals, scratch, &run->cells, NULL, data->rows, error))
            return false;
        for (size_t j = 0; j < run->cells.columns; j++)
            note_column(&state, run->first_column + j, &totals, j);
        if (run->cells.type != GLIA_TYPE_UINT8 && are_divided_pixels(inputs->side, run, &totals))
            glia_note(data->arena.context,
                      "%s: its pixels lie from 0 to 1, but the model takes them from 0 to 255 and "
                      "divides them itself",
                      data->name);
    }
    return true;
}
