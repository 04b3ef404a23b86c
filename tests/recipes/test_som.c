/* Self-organising maps, against plain loops in double precision. */
#include "support/support.h"

typedef struct plain_map {
    size_t width, height, inputs;
    bool is_hexagonal, is_torus;
    const char *neighborhood;
    double *units; /* Units x inputs. */
} plain_map;

static glia_model *som(const glia_data *data, const char *settings) {
    return fit(glia_fit_som, data, settings);
}

static const glia_codebook *codebook_of(const glia_model *model) {
    return keep_codebook(glia_model_codebook(model, &error));
}

static const char *settings_of(const plain_map *map) {
    return text_of("scale=none grid=%zux%zu topology=%s torus=%s neighborhood=%s", map->width,
                   map->height, map->is_hexagonal ? "hexagonal" : "rectangular",
                   map->is_torus ? "yes" : "no", map->neighborhood);
}

static void copy_codebook(plain_map *map, const glia_model *model) {
    const size_t count = map->width * map->height * map->inputs;
    map->units =
        memcpy(zeroed(count, sizeof(double)), codebook_of(model)->values, count * sizeof(double));
}

/* On a torus, to the nearest of the unit's copies around the map. */
static double grid_distance(const plain_map *map, size_t a, size_t b) {
    const double spacing = map->is_hexagonal ? sqrt(0.75) : 1;
    const size_t rows[] = {a / map->width, b / map->width};
    const double shift =
        map->is_hexagonal ? ((double)(rows[0] % 2) - (double)(rows[1] % 2)) / 2 : 0;
    const int reach = map->is_torus;
    double least = INFINITY;
    for (int i = -reach; i <= reach; i++)
        for (int j = -reach; j <= reach; j++)
            least =
                fmin(least, hypot((double)(a % map->width) - (double)(b % map->width) + shift +
                                      i * (double)map->width,
                                  ((double)rows[0] - (double)rows[1] + j * (double)map->height) *
                                      spacing));
    return least;
}

static double pull(const plain_map *map, size_t a, size_t b, double radius) {
    const double distance = grid_distance(map, a, b);
    const double spread = distance * distance / (2 * radius * radius);
    if (map->neighborhood[0] == 'w' || map->neighborhood[0] == 'b')
        return distance <= (map->neighborhood[0] == 'w' ? 0 : radius);
    return exp(-spread) * (map->neighborhood[0] == 'g' ? 1 : (1 - spread) * (spread > 1 ? 0.1 : 1));
}

static double distance_to(const plain_map *map, const float *row, size_t unit) {
    double sum = 0;
    for (size_t k = 0; k < map->inputs; k++)
        sum += pow(row[k] - map->units[unit * map->inputs + k], 2);
    return sqrt(sum);
}

static size_t nearest(const plain_map *map, const float *row, size_t but) {
    size_t best = but == 0;
    for (size_t unit = 0; unit < map->width * map->height; unit++)
        best =
            unit != but && distance_to(map, row, unit) < distance_to(map, row, best) ? unit : best;
    return best;
}

static void assert_same_codebook(const glia_model *model, const plain_map *map) {
    const double *found = codebook_of(model)->values;
    for (size_t i = 0; i < map->width * map->height * map->inputs; i++)
        assert_near(found[i], map->units[i], 2e-5);
}

enum { ROWS = 31, EPOCHS = 2 };

static void learn_online(const plain_map *map, const float *x) {
    for (size_t step = 0; step < (size_t)EPOCHS * ROWS; step++) {
        const double done = (double)step / (EPOCHS * ROWS);
        const float *row = x + step % ROWS * map->inputs;
        const size_t winner = nearest(map, row, SIZE_MAX);
        for (size_t i = 0; i < map->width * map->height * map->inputs; i++)
            map->units[i] += 0.2 * pow(cos(M_PI * done / 2), 2) *
                             pull(map, winner, i / map->inputs, 2.3 * pow(0.5, done)) *
                             (row[i % map->inputs] - map->units[i]);
    }
}

static void learn_batch(const plain_map *map, const float *x, double radius) {
    size_t winners[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        winners[row] = nearest(map, x + row * map->inputs, SIZE_MAX);
    for (size_t i = 0; i < map->width * map->height * map->inputs; i++) {
        double sum = 0;
        double mass = 0;
        for (size_t row = 0; row < ROWS; row++) {
            sum += pull(map, winners[row], i / map->inputs, radius) *
                   x[row * map->inputs + i % map->inputs];
            mass += pull(map, winners[row], i / map->inputs, radius);
        }
        map->units[i] = mass > 0 ? sum / mass : map->units[i];
    }
}

static void check_rules(plain_map map) {
    const void *mark = keeping_mark();
    const float *x = random_floats(ROWS * map.inputs, -1, 1);
    const glia_data *data = wrap(x, NULL, ROWS, map.inputs, 0);
    const char *start = text_of("%s init=pca", settings_of(&map));
    const char *run = text_of("%s epochs=%d %s", start, EPOCHS,
                              map.neighborhood[0] == 'w' ? "" : "radius=2.3 final-radius=1.15");
    copy_codebook(&map, som(data, text_of("%s epochs=0", start)));
    learn_online(&map, x);
    assert_same_codebook(som(data, text_of("%s learning-rate=0.2 shuffle=no", run)), &map);
    if (map.neighborhood[0] != 'm' && map.neighborhood[0] != 'b') {
        copy_codebook(&map, som(data, text_of("%s epochs=0", start)));
        learn_batch(&map, x, 2.3);
        learn_batch(&map, x, 1.15);
        assert_same_codebook(som(data, run), &map);
    }
    release_since(mark);
}

/* A bubble's batch step can make two units alike, and rounding then picks the winner. */
TEST(both_rules_follow_their_formula_on_every_grid_and_neighbourhood) {
    const char *const kinds[] = {"gaussian", "bubble", "mexican-hat", "winner"};
    for (size_t i = 0; i < 4 * COUNT(kinds); i++) {
        check_rules((plain_map){7, 4, 3, i & 1, i & 2, kinds[i / 4], NULL});
        check_rules((plain_map){19, 1, i % 2 ? 60 : 210, false, i & 2, kinds[i / 4], NULL});
    }
    plain_map map = {5, 4, 3, true, true, "bubble", NULL};
    const float *x = random_floats(3 * (size_t)ROWS, -1, 1);
    const glia_data *data = wrap(x, NULL, ROWS, 3, 0);
    copy_codebook(&map, som(data, text_of("%s epochs=0", settings_of(&map))));
    learn_batch(&map, x, 1.2);
    assert_same_codebook(som(data, text_of("%s epochs=1 radius=1.2", settings_of(&map))), &map);
}

static double u_height(const plain_map *map, size_t unit) {
    float *own = zeroed(map->inputs, sizeof *own);
    for (size_t k = 0; k < map->inputs; k++)
        own[k] = (float)map->units[map->inputs * unit + k];
    double sum = 0;
    double count = 0;
    for (size_t other = 0; other < map->width * map->height; other++) {
        const bool adjoins = fabs(grid_distance(map, unit, other) - 1) < 1e-9;
        sum += adjoins * distance_to(map, own, other);
        count += adjoins;
    }
    return sum / count;
}

static void check_figures(plain_map map) {
    enum { MANY = 400 };
    const float *x = random_floats(3 * (size_t)MANY, -1, 1);
    const glia_data *data = wrap(x, NULL, MANY, 3, 0);
    const glia_model *model = reloaded(som(data, text_of("%s epochs=5", settings_of(&map))));
    const glia_predictions *found = predict(model, data);
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    size_t *hits = zeroed(map.width * map.height, sizeof *hits);
    double distance = 0;
    double torn = 0;
    copy_codebook(&map, model);
    for (size_t row = 0; row < MANY; row++) {
        const size_t first = nearest(&map, x + 3 * row, SIZE_MAX);
        const glia_place place = found->places[row];
        assert_true(place.unit == first && place.y * map.width + place.x == first &&
                    place.x < map.width);
        assert_true(glia_runner_place(runner, x + 3 * row).unit == first &&
                    found->values[row] == (double)first);
        assert_near(place.distance, distance_to(&map, x + 3 * row, first), 1e-5);
        hits[first]++;
        distance += place.distance / MANY;
        torn +=
            (grid_distance(&map, first, nearest(&map, x + 3 * row, first)) > 1.001) / (double)MANY;
    }
    assert_true(torn > 0);
    assert_near(evaluate(model, data)->topographic_error, torn, 1e-12);
    for (size_t stored = 0; stored < 2; stored++) {
        const glia_map *shown = keep_map(glia_model_map(model, stored ? NULL : data, &error));
        assert_near(shown->quantization_error, distance, 1e-6);
        assert_near(shown->topographic_error, torn, 1e-12);
        for (size_t unit = 0; unit < map.width * map.height; unit++) {
            assert_int_equal(shown->units[unit].hits, hits[unit]);
            assert_near(shown->units[unit].u_height, u_height(&map, unit), 1e-6);
        }
    }
}

TEST(places_hits_the_u_matrix_and_both_errors_on_oblong_maps) {
    check_figures((plain_map){11, 7, 3, true, false, "gaussian", NULL});
    check_figures((plain_map){4, 9, 3, false, false, "gaussian", NULL});
    check_figures((plain_map){5, 6, 3, true, true, "gaussian", NULL});
    check_figures((plain_map){2, 9, 3, false, true, "gaussian", NULL});
    check_figures((plain_map){30, 1, 3, false, true, "gaussian", NULL});
}

TEST(a_chain_orders_itself_along_a_line_from_either_start_by_any_neighbourhood) {
    const glia_data *data = wrap(random_floats(500, 0, 1), NULL, 500, 1, 0);
    const char *const settings[] = {"", "init=sample", "init=sample solver=online",
                                    "neighborhood=bubble", "neighborhood=mexican-hat"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        const double *units = codebook_of(som(data, text_of("grid=12 %s", settings[i])))->values;
        assert_true(fabs(units[11] - units[0]) > 0.75);
        for (size_t unit = 1; unit < 12; unit++)
            assert_true((units[unit] - units[unit - 1]) * (units[11] - units[0]) > 0.02);
    }
}

TEST(the_start_lies_on_the_principal_plane_with_its_long_side_on_the_first_axis) {
    float x[400][3];
    for (size_t row = 0; row < 400; row++) {
        const float along = (float)uniform(-5, 5);
        memcpy(x[row], (float[]){along, (float)uniform(-1, 1), along}, sizeof x[row]);
    }
    const double *units =
        codebook_of(som(wrap(x[0], NULL, 400, 3, 0), "grid=2x10 scale=none epochs=0"))->values;
    const double *last_row = units + (size_t)18 * 3;
    assert_near(fabs(last_row[0] - units[0]), 9, 0.6);
    assert_near(last_row[2], last_row[0], 1e-4);
    assert_near(fabs(units[3 + 1] - units[1]), 1, 0.1);
}

TEST(columns_far_from_the_origin_give_the_same_map_unscaled) {
    enum { MANY = 200 };
    double near[MANY][2];
    double far[MANY][2];
    for (size_t i = 0; i < 2 * (size_t)MANY; i++)
        far[i / 2][i % 2] = 1e6 + (near[i / 2][i % 2] = uniform(-1, 1));
    for (int online = 0; online < 2; online++) {
        const char *settings =
            text_of("scale=none grid=4x3 epochs=3 solver=%s", online ? "online" : "batch");
        const double *expected =
            codebook_of(som(doubles(near[0], NULL, MANY, 2, 0), settings))->values;
        const double *found = codebook_of(som(doubles(far[0], NULL, MANY, 2, 0), settings))->values;
        for (size_t i = 0; i < 24; i++)
            assert_near(found[i] - 1e6, expected[i], 1e-4);
    }
}

/* No one centre brings both groups near the origin. */
TEST(groups_that_lie_far_apart_get_their_true_winners) {
    enum { MANY = 400 };
    float *x = random_floats(MANY, -1, 1);
    for (size_t row = 0; row < MANY; row += 2)
        x[row] += 2000;
    const glia_data *data = wrap(x, NULL, MANY, 1, 0);
    for (int online = 0; online < 2; online++) {
        const glia_model *model =
            som(data, text_of("scale=none grid=40 init=sample neighborhood=winner solver=%s",
                              online ? "online" : "batch"));
        plain_map map = {.width = 40, .height = 1, .inputs = 1};
        copy_codebook(&map, model);
        const glia_place *places = predict(model, data)->places;
        for (size_t row = 0; row < MANY; row++)
            assert_near(distance_to(&map, x + row, places[row].unit),
                        distance_to(&map, x + row, nearest(&map, x + row, SIZE_MAX)), 2e-4);
        /* Twenty even cells over a length of 2 would leave 0.025. */
        assert_true(glia_model_describe(model).quantization_error < 0.032);
    }
}

TEST(more_units_than_rows_still_label_every_query) {
    const glia_model *model =
        reloaded(som(csv("x,z,y\n0,0,low\n0.1,0,low\n5,5,mid\n10,9,high\n"), "target=y grid=9x9"));
    const glia_predictions *found = predict(model, csv("x,z\n-3,-1\n1,1\n5.5,4.6\n9,9\n50,50\n"));
    const char *const expected[] = {"low", "low", "mid", "high", "high"};
    for (size_t row = 0; row < COUNT(expected); row++) {
        const float *p = found->probabilities + 3 * row;
        assert_string_equal(found->labels[row], expected[row]);
        assert_near(p[0] + p[1] + p[2], 1, 1e-6);
    }
    const glia_map *map = keep_map(glia_model_map(model, NULL, &error));
    for (size_t unit = 0; unit < 81; unit++)
        assert_non_null(map->units[unit].label);
}

TEST(targets_given_apart_label_the_units_with_classes_or_numbers) {
    for (size_t classes = 2; classes <= 4; classes += 2)
        assert_near(evaluate(som(blobs(context, 200, 6, classes, 0.3), ""),
                             blobs(context, 90, 6, classes, 0.3))
                        ->accuracy,
                    1, 0);
    const glia_data *data = blobs(context, 200, 6, 4, 0.3);
    assert_near(evaluate(som(data, "task=regression"), data)->r2, 1, 1e-3);
}

TEST(clusters_are_the_blobs_numbered_from_the_largest) {
    const glia_data *data = blobs(context, 202, 6, 4, 0.3);
    const glia_model *model = reloaded(som(data, "task=clustering clusters=4"));
    const glia_predictions *found = predict(model, data);
    const glia_map *map = keep_map(glia_model_map(model, data, &error));
    assert_memory_equal(map->cluster_rows, ((const size_t[]){51, 51, 50, 50}), 4 * sizeof(size_t));
    for (size_t row = 0; row < 202; row++) {
        const size_t cluster = found->places[row].cluster;
        assert_true(cluster == found->places[row % 4].cluster &&
                    found->values[row] == (double)cluster);
        assert_near(map->cluster_means[cluster * 6], cos((double)(row % 4 * 2)), 0.08);
    }
    assert_near(map->means[1], glia_data_column(data, 1).mean, 1e-12);
    som(csv("x\n1\n1\n5\n"), "clusters=3");
    assert_contains(notes, "only 2 of the map's units have rows");
}

TEST(a_row_of_weight_three_counts_as_three_rows) {
    const char *settings = "grid=2 scale=none epochs=1 neighborhood=winner";
    const double *units = codebook_of(som(csv("x,w\n-9,1\n-8,1\n4,3\n8,1\n"),
                                          text_of("%s weight-column=w", settings)))
                              ->values;
    assert_near(fmax(units[0], units[1]), 5, 1e-5);
}

TEST(maps_resume_train_further_and_do_not_depend_on_the_threads) {
    const char *const settings[] = {"epochs=4 clusters=2", "epochs=4 solver=online",
                                    "epochs=4 neighborhood=mexican-hat"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        const glia_data *data = blobs(context, 90, 4, 3, 1);
        assert_resumes(glia_fit_som, data, settings[i], 2);
        assert_true(evaluate(keep_model(glia_model_load(context, "run", &error)), data)->accuracy >
                    0.6);
        assert_threads_change_nothing(glia_fit_som, 2500, 5, 3,
                                      text_of("%s grid=6x5", settings[i]));
        glia_model *model = som(data, text_of("%s radius=2 final-radius=2", settings[i]));
        const double before = glia_model_describe(model).quantization_error;
        assert_ok(glia_model_train(model, data, options_of("epochs=5"), &error));
        assert_true(glia_model_describe(model).quantization_error < 0.8 * before);
    }
}

TEST(options_that_a_map_cannot_honour_are_refused) {
    const glia_data *data = blobs(context, 20, 2, 2, 1);
    const char *const refusals[][2] = {
        {"grid=1", "two or more"},
        {"grid=3x", "--grid 3x: a grid"},
        {"grid=2x2x2", "as in 20x10"},
        {"grid=4x3 topology=hexagonal torus=yes", "even number of rows"},
        {"grid=2x2 clusters=5", "4 units"},
        {"neighborhood=mexican-hat solver=batch", "sum to zero"},
        {"solver=batch learning-rate=0.1", "--solver online"},
        {"solver=sgd", "batch or online"},
        {"batch=8", "one row at a time"},
        {"init=he", "pca or sample"},
        {"neighborhood=winner radius=2", "other than winner"},
        {"validation=0.2", "does not apply"},
        {"learning-rate=2", "up to 1"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(glia_fit_som(data, options_of(refusals[i][0]), &error), GLIA_ERROR_ARGUMENT,
                     refusals[i][1]);
    assert_fails(glia_fit_som(data, options_of("grid=70000x70000"), &error), GLIA_ERROR_LIMIT,
                 "at most");
    assert_fails(glia_trainer_new(som(data, ""), NULL, &error), GLIA_ERROR_ARGUMENT,
                 "glia_model_train");
    assert_fails(glia_fit_mlp(data, options_of("layers=som:3x3"), &error), GLIA_ERROR_ARGUMENT,
                 "--model som");
    assert_fails(glia_model_map(mlp(data, "epochs=1"), NULL, &error), GLIA_ERROR_ARGUMENT,
                 "no map");
}

RUN_TESTS(CASE(both_rules_follow_their_formula_on_every_grid_and_neighbourhood),
          CASE(places_hits_the_u_matrix_and_both_errors_on_oblong_maps),
          CASE(a_chain_orders_itself_along_a_line_from_either_start_by_any_neighbourhood),
          CASE(the_start_lies_on_the_principal_plane_with_its_long_side_on_the_first_axis),
          CASE(columns_far_from_the_origin_give_the_same_map_unscaled),
          CASE(groups_that_lie_far_apart_get_their_true_winners),
          CASE(more_units_than_rows_still_label_every_query),
          CASE(targets_given_apart_label_the_units_with_classes_or_numbers),
          CASE(clusters_are_the_blobs_numbered_from_the_largest),
          CASE(a_row_of_weight_three_counts_as_three_rows),
          CASE(maps_resume_train_further_and_do_not_depend_on_the_threads),
          CASE(options_that_a_map_cannot_honour_are_refused))
