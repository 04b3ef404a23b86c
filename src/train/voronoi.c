#include "train/voronoi.h"

typedef struct glia_voronoi_room {
    glia_matrix rows, notes;
    uint32_t *numbers; /* Of the rows in the data. */
    double *sum;
} room;

bool glia_voronoi_new(glia_voronoi *voronoi, glia_arena *arena, const glia_engine *engine,
                      const glia_examples *examples, glia_centres centres, glia_error *error) {
    const size_t width = centres.tensor.rows;
    const size_t notes = glia_search_notes(width, centres.count);
    const size_t threads = glia_pool_threads(engine->pool);
    /* The notes and rows of a part stay near the processor. Wide centres come from afar for each.
     */
    const size_t part = glia_min(examples->count, glia_min(width > GLIA_SHALLOW ? 128 : 72,
                                                           1 + (1 << 22) / (width + notes)));
    centres.half_squares =
        glia_allocate(arena, glia_round_up(centres.count, GLIA_PANEL), sizeof(float), error);
    *voronoi =
        (glia_voronoi){.engine = engine,
                       .examples = examples,
                       .centres = centres,
                       .part_rows = part,
                       .owners = glia_allocate(arena, examples->count, sizeof(uint32_t), error),
                       .masses = glia_allocate(arena, centres.count, sizeof(float), error),
                       .rooms = glia_allocate(arena, threads, sizeof(room), error),
                       .tallies = glia_allocate(arena, glia_divide_up(examples->count, part),
                                                sizeof(glia_tally), error),
                       .order = glia_allocate(arena, examples->count, sizeof(uint32_t), error),
                       .starts = glia_allocate(arena, centres.count + 2, sizeof(uint32_t), error)};
    bool ok = centres.half_squares && voronoi->owners && voronoi->masses && voronoi->rooms &&
              voronoi->tallies && voronoi->order && voronoi->starts &&
              glia_matrix_new(&voronoi->sums, arena, centres.count, width, error);
    for (room *own = voronoi->rooms; ok && own < voronoi->rooms + threads; own++) {
        own->numbers = glia_allocate(arena, part, sizeof(uint32_t), error);
        own->sum = glia_allocate(arena, width, sizeof(double), error);
        ok = own->numbers && own->sum && glia_matrix_new(&own->rows, arena, part, width, error) &&
             glia_matrix_new(&own->notes, arena, part, notes, error);
    }
    return ok;
}

static glia_matrix encode(const glia_voronoi *voronoi, const room *own, const uint32_t *rows,
                          size_t count) {
    const glia_matrix part = glia_matrix_rows(own->rows, 0, count);
    glia_encode(&(glia_engine){.kernels = voronoi->engine->kernels}, &voronoi->examples->inputs,
                &(glia_rows){NULL, rows, 0}, &part);
    return part;
}

typedef struct assigning {
    const glia_voronoi *voronoi;
    const glia_grid *grid;
} assigning;

static void assign_part(void *argument, size_t part, size_t thread) {
    const assigning *job = argument;
    const glia_voronoi *voronoi = job->voronoi;
    const room *own = &voronoi->rooms[thread];
    const size_t first = part * voronoi->part_rows;
    const glia_matrix rows = encode(voronoi, own, voronoi->examples->rows + first,
                                    glia_min(voronoi->part_rows, voronoi->examples->count - first));
    glia_tally tally = {0};
    glia_find_nearest(&voronoi->centres, voronoi->engine->kernels, &rows, &own->notes,
                      job->grid != NULL);
    for (size_t i = 0; i < rows.rows; i++) {
        const float *note = glia_matrix_row(own->notes, i);
        const uint32_t owner = (uint32_t)note[GLIA_NOTE_FIRST];
        tally.loss += glia_example_weight(voronoi->examples, first + i) *
                      (double)note[GLIA_NOTE_DISTANCE] / 2;
        tally.distance += (double)sqrtf(note[GLIA_NOTE_DISTANCE]);
        tally.moved += owner != voronoi->owners[first + i];
        tally.torn +=
            job->grid && !glia_grid_adjoins(job->grid, owner, (size_t)note[GLIA_NOTE_SECOND]);
        voronoi->owners[first + i] = owner;
    }
    voronoi->tallies[part] = tally;
}

glia_tally glia_voronoi_assign(glia_voronoi *voronoi, const glia_grid *grid) {
    const size_t parts = glia_divide_up(voronoi->examples->count, voronoi->part_rows);
    const size_t work =
        glia_times(voronoi->examples->count, glia_tensor_size(voronoi->centres.tensor));
    assigning job = {voronoi, grid};
    glia_tally sum = {0};
    glia_centres_measure(&voronoi->centres, voronoi->engine);
    glia_pool_run(glia_engine_pool_for(voronoi->engine, work), parts, assign_part, &job);
    for (const glia_tally *part = voronoi->tallies; part < voronoi->tallies + parts; part++)
        sum = (glia_tally){sum.loss + part->loss, sum.distance + part->distance,
                           sum.moved + part->moved, sum.torn + part->torn};
    return sum;
}

static void add_up_centre(void *argument, size_t centre, size_t thread) {
    const glia_voronoi *voronoi = argument;
    const glia_examples *examples = voronoi->examples;
    const room *own = &voronoi->rooms[thread];
    const size_t width = own->rows.columns;
    const size_t end = voronoi->starts[centre + 1];
    double *restrict sum = memset(own->sum, 0, width * sizeof *sum);
    double mass = 0;
    for (size_t first = voronoi->starts[centre]; first < end; first += voronoi->part_rows) {
        const uint32_t *places = voronoi->order + first;
        const size_t count = glia_min(voronoi->part_rows, end - first);
        for (size_t i = 0; i < count; i++)
            own->numbers[i] = examples->rows[places[i]];
        const glia_matrix rows = encode(voronoi, own, own->numbers, count);
        for (size_t i = 0; i < count; i++) {
            const double weight = glia_example_weight(examples, places[i]);
            const float *row = glia_matrix_row(rows, i);
            for (size_t k = 0; k < width; k++)
                sum[k] += weight * (double)row[k];
            mass += weight;
        }
    }
    for (size_t k = 0; k < width; k++)
        glia_matrix_row(voronoi->sums, centre)[k] = (float)sum[k];
    voronoi->masses[centre] = (float)mass;
}

/* A counting sort brings each centre's rows together, so that one thread adds them, in order. */
void glia_voronoi_add_up(glia_voronoi *voronoi) {
    const size_t count = voronoi->examples->count;
    uint32_t *starts = memset(voronoi->starts, 0, (voronoi->centres.count + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[voronoi->owners[i] + 2]++;
    for (size_t centre = 0; centre < voronoi->centres.count; centre++)
        starts[centre + 2] += starts[centre + 1];
    for (size_t i = 0; i < count; i++)
        voronoi->order[starts[voronoi->owners[i] + 1]++] = (uint32_t)i;
    glia_pool_run(
        glia_engine_pool_for(voronoi->engine, glia_times(count, 16 * voronoi->sums.columns)),
        voronoi->centres.count, add_up_centre, voronoi);
}
