/* The pictures, parsed as XML. Their geometry is read back through their own ticks. */
#include "support/support.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>

static xmlDoc *page;
static size_t page_size;

static void release_page(void *document) {
    xmlFreeDoc(document);
}

static void release_found(void *found) {
    xmlXPathFreeObject(found);
}

static void release_forecast(void *forecast) {
    glia_forecast_free(forecast);
}

/* Without its namespace, so that paths can be short. */
static void parse(const char *path) {
    char *text = read_bytes(path, &page_size);
    for (char *at = text; (at = strstr(at, " xmlns="));)
        at[1] = 'y';
    page = xmlReadMemory(text, (int)page_size, path, "UTF-8", XML_PARSE_NONET);
    keep(page, release_page);
}

static void draw(const glia_model *model, const glia_data *data, glia_picture picture) {
    assert_ok(glia_plot_model(model, data, picture, "picture.svg", NULL, &error));
    parse("picture.svg");
}

static void report(const glia_model *model, const glia_data *data) {
    assert_ok(glia_plot_report(model, data, "report.html", NULL, &error));
    parse("report.html");
}

static const xmlXPathObject *query(const char *path) {
    xmlXPathContext *within = xmlXPathNewContext(page);
    xmlXPathObject *found = xmlXPathEvalExpression((const xmlChar *)path, within);
    xmlXPathFreeContext(within);
    keep(found, release_found);
    return found;
}

#define TEXT(path, ...) ((char *)query(text_of("string(" path ")", __VA_ARGS__))->stringval)
#define NUMBER(path, ...) strtod(TEXT(path, __VA_ARGS__), NULL)

static size_t count_of(const char *path) {
    return (size_t)query(text_of("count(%s)", path))->floatval;
}

typedef struct axis {
    double pixel, value, per_pixel;
} axis;

static axis axis_of(bool is_upright) {
    const char *group = is_upright ? "//g[@class='up']" : "//g[@class='across']";
    const char *place = is_upright ? "y1" : "x1";
    const double pixel = NUMBER("%s/line[1]/@%s", group, place);
    const double value = NUMBER("%s/text[1]", group);
    return (axis){pixel, value,
                  (NUMBER("%s/text[last()]", group) - value) /
                      (NUMBER("%s/line[last()]/@%s", group, place) - pixel)};
}

static double value_at(axis along, double pixel) {
    return along.value + (pixel - along.pixel) * along.per_pixel;
}

typedef struct points {
    size_t count;
    double (*at)[2];
} points;

/* The M and L steps of a path, in the units of the axes. */
static points points_of(const char *steps) {
    const axis axes[] = {axis_of(false), axis_of(true)};
    points found = {0, zeroed(strlen(steps) + 1, 2 * sizeof(double))};
    for (char *at = strpbrk(steps, "ML"); at; at = strpbrk(at, "ML"), found.count++)
        for (size_t k = 0; k < 2; k++)
            found.at[found.count][k] = value_at(axes[k], strtod(at + 1, &at));
    return found;
}

static points path_of(const char *class, size_t number) {
    return points_of(TEXT("(//path[@class='%s'])[%zu]/@d", class, number));
}

TEST(the_loss_is_drawn_for_training_and_validation_and_for_a_trial) {
    const glia_data *data = blobs(context, 200, 3, 2, 1.5);
    const glia_model *model = mlp(data, "layers=4 epochs=9 validation=0.3");
    const glia_epoch *history = glia_model_describe(model).history;
    draw(model, NULL, GLIA_PICTURE_LOSS);
    const points lines[] = {path_of("line", 1), path_of("line", 2)};
    for (size_t i = 0; i < 9; i++) {
        assert_near(lines[0].at[i + 1][0], (double)i + 1, 0.01);
        assert_near(lines[0].at[i + 1][1], history[i].loss, 1e-3);
        assert_near(lines[1].at[i + 1][1], history[i].validation_loss, 1e-3);
    }
    assert_contains(TEXT("%s", "/"), "stopped: all planned epochs ran");
    model = reloaded(mlp(data, "layers=4"));
    draw(model, NULL, GLIA_PICTURE_LOSS);
    assert_near(path_of("line", 2).at[1][1], glia_model_describe(model).trial[0].validation_loss,
                1e-3);
}

TEST(ticks_are_round_and_inside_whatever_the_range) {
    for (size_t trial = 0; trial < 200; trial++) {
        const void *mark = keeping_mark();
        const double span = pow(10, uniform(-9, 12));
        const double low = span * uniform(-1, 1) * pow(10, uniform(-1, 4));
        const double ends[] = {low, low + span};
        assert_ok(glia_plot_lines(&(glia_chart){.x = ends, .y = ends, .rows = 2, .lines = 1},
                                  "chart.svg", &error));
        parse("chart.svg");
        const double first = NUMBER("%s", "//g[@class='across']/text[1]");
        const double step = NUMBER("%s", "//g[@class='across']/text[2]") - first;
        const double leading = step / pow(10, floor(log10(step) + 1e-4));
        assert_true(fabs(leading - 1) < 1e-4 || fabs(leading - 2) < 1e-4 ||
                    fabs(leading - 5) < 1e-4);
        assert_near(first / step, round(first / step), 1e-3);
        assert_near(path_of("line", 1).at[2][0], low + span, span / 500);
        assert_near(path_of("line", 1).at[2][1], low + span, span / 500);
        release_since(mark);
    }
}

TEST(the_confusion_matrix_has_the_counts_and_the_roc_curve_its_area) {
    const glia_data *data = blobs(context, 300, 3, 3, 2);
    const glia_model *model = fit(glia_fit_logistic, data, "");
    const glia_scores *scores = evaluate(model, data);
    draw(model, data, GLIA_PICTURE_CONFUSION);
    for (size_t i = 0; i < 9; i++)
        assert_true(NUMBER("//g[@class='cells']/text[%zu]", i + 1) == (double)scores->confusion[i]);
    assert_true(NUMBER("%s", "//g[@class='cells']/text[2]/@y") ==
                NUMBER("%s", "//g[@class='cells']/text[1]/@y"));
    draw(model, data, GLIA_PICTURE_ROC);
    for (size_t k = 0; k < 3; k++) {
        const points curve = path_of("line", k + 1);
        double area = 0;
        for (size_t i = 1; i < curve.count; i++)
            area +=
                (curve.at[i][0] - curve.at[i - 1][0]) * (curve.at[i][1] + curve.at[i - 1][1]) / 2;
        assert_near(area, scores->classes[k].roc_auc, 0.002);
    }
}

TEST(an_svms_boundary_margins_and_vectors_lie_where_its_decisions_say) {
    const glia_data *data = blobs(context, 80, 2, 2, 0.7);
    for (size_t i = 0; i < 2; i++) {
        const glia_model *model = fit(glia_fit_svm, data, i ? "kernel=linear" : "");
        glia_runner *runner = keep_runner(glia_runner_new(model, &error));
        draw(model, data, GLIA_PICTURE_REGIONS);
        const points lines[] = {path_of("boundary", 1), path_of("margin", 1), path_of("region", 2)};
        for (size_t line = 0; line < 3; line++) {
            assert_true(lines[line].count > 50);
            for (size_t k = 0; k < lines[line].count; k++) {
                const float value =
                    *glia_runner_decide(runner, (const float[]){(float)lines[line].at[k][0],
                                                                (float)lines[line].at[k][1]});
                assert_true(line == 2 ? value > -0.02 : fabs(fabsf(value) - (double)line) < 0.02);
            }
        }
        assert_int_equal(count_of("//g[@class='rows']/path"), 80);
        assert_int_equal(count_of("//g[@class='rows']/circle"),
                         glia_model_describe(model).support.count);
    }
}

TEST(the_regions_fill_the_frame_and_centres_are_marked) {
    const glia_data *data = blobs(context, 90, 2, 3, 0.3);
    const glia_model *model = fit(glia_fit_rbf, data, "centers=6");
    const glia_codebook *centres = keep_codebook(glia_model_codebook(model, &error));
    double area = 0;
    draw(model, data, GLIA_PICTURE_REGIONS);
    for (size_t k = 0; k < 6; k++) {
        const points cross =
            points_of(TEXT("//g[@class='rows']/path[@class='cross'][%zu]/@d", k + 1));
        assert_near(cross.at[0][0], centres->values[2 * k], 0.01);
        assert_near(cross.at[0][1], centres->values[2 * k + 1], 0.01);
    }
    for (size_t k = 0; k < 3; k++) {
        char *at = TEXT("(//path[@class='region'])[%zu]/@d", k + 1);
        for (double first[2] = {0}, last[2] = {0}; *at;) {
            const char command = *at++;
            const double x = command == 'z' ? first[0] : strtod(at, &at);
            const double y = command == 'z' ? first[1] : strtod(at, &at);
            area += command == 'M' ? 0 : (last[0] * y - x * last[1]) / 2;
            memcpy(last, (double[]){x, y}, sizeof last);
            memcpy(first, command == 'M' ? last : (double[]){first[0], first[1]}, sizeof first);
        }
    }
    assert_near(area / (380 * 380), 1, 0.002);
}

TEST(boundaries_are_straight_far_from_the_origin_and_between_voting_classes) {
    double x[60][2];
    double y[60];
    for (size_t row = 0; row < 60; row++) {
        const double centre = (double)(row % 3);
        x[row][0] = 1.7e9 + centre + uniform(0, 0.3);
        x[row][1] = centre + uniform(0, 0.3);
        y[row] = centre;
    }
    const glia_data *data = doubles(x[0], y, 60, 2, 1);
    const glia_model *model = fit(glia_fit_svm, data, "kernel=linear");
    draw(model, data, GLIA_PICTURE_REGIONS);
    const points edge = path_of("boundary", 1);
    const float *decisions =
        keep_predictions(glia_model_predict_decisions(
                             model, doubles(edge.at[0], NULL, edge.count, 2, 0), &error))
            ->decisions;
    assert_true(edge.count > 100);
    for (const float *own = decisions; own < decisions + 3 * edge.count; own += 3)
        assert_true(fminf(fabsf(own[0]), fminf(fabsf(own[1]), fabsf(own[2]))) < 0.01);
}

TEST(a_sample_keeps_the_outlier_and_the_rare_class) {
    enum { ROWS = 120000 };
    float *x = random_floats(2 * (size_t)ROWS, 0, 1);
    float *y = zeroed(ROWS, sizeof *y);
    y[77777] = 9000;
    const glia_data *data = wrap(x, y, ROWS, 2, 1);
    draw(fit(glia_fit_linear, data, ""), data, GLIA_PICTURE_RESIDUALS);
    assert_near(value_at(axis_of(true), NUMBER("%s", "//circle[@cy < 100]/@cy")), 9000, 30);
    report(fit(glia_fit_logistic, data, "solver=sgd epochs=1"), data);
    assert_int_equal(count_of("//g[@class='rows']/path[@fill='#e69f00']"), 1);
    assert_contains(TEXT("%s", "(//path[@class='line'])[1]/@d"), "L");
}

TEST(long_labels_keep_what_tells_them_apart_and_unknown_ones_are_counted) {
    const char *text = "x,y\n";
    for (int i = 0; i < 9; i++)
        text =
            text_of("%s%d,the very long name of class %d in this set of classes\n", text, i, i / 3);
    const glia_model *model = fit(glia_fit_logistic, csv(text), "");
    report(model, csv(text_of("%s1,new\n", text)));
    assert_int_equal(count_of("//text[.='…2…']"), 3);
    assert_true(NUMBER("%s", "//tr[contains(th, 'unknown')]/td") == 1);
}

TEST(a_regression_shows_its_rows_residuals_and_important_columns) {
    const glia_data *data = csv("a,b,y\n1,5,12\n2,3,19\n3,9,33\n4,1,38\n5,2,52\n");
    const glia_model *model = fit(glia_fit_linear, data, "");
    const double predicted = predict(model, data)->values[2];
    double importances[2];
    for (size_t i = 0; i < 2; i++) {
        draw(model, data, i ? GLIA_PICTURE_RESIDUALS : GLIA_PICTURE_PREDICTED);
        assert_near(value_at(axis_of(false), NUMBER("%s", "//circle[3]/@cx")), i ? predicted : 33,
                    0.03);
        assert_near(value_at(axis_of(true), NUMBER("%s", "//circle[3]/@cy")),
                    i ? 33 - predicted : predicted, 0.03);
    }
    draw(model, data, GLIA_PICTURE_IMPORTANCE);
    assert_ok(glia_model_importance(model, data, NULL, importances, &error));
    assert_near(NUMBER("%s", "//rect[@class='bar']/@width") * axis_of(false).per_pixel,
                importances[0], 0.01);
    report(model, data);
    assert_near(NUMBER("%s", "//tr[th='RMSE']/td[2]"), sqrt(998.8 / 5), 0.01);
}

TEST(weights_show_by_sign_and_size_in_a_diagram_and_in_filters) {
    const float weights[] = {2, -1, 0.5F, -2};
    glia_model *model = network(2, "2", "");
    assert_ok(glia_model_set_weights(model, 0, weights, (const float[]){0, 0}, &error));
    draw(model, NULL, GLIA_PICTURE_NETWORK);
    assert_true(count_of("//g[@class='weights']/path") == 4 && count_of("//circle") == 4);
    for (size_t i = 0; i < 4; i++) {
        assert_near(NUMBER("//g[@class='weights']/path[%zu]/@stroke-width", i + 1),
                    3 * fabsf(weights[i]), 0.01);
        assert_string_equal(TEXT("//g[@class='weights']/path[%zu]/@stroke", i + 1),
                            TEXT("//g[@class='legend']/line[%zu]/@stroke", 1 + i % 2));
    }
    model = network(9, "conv:2:1x2,1", "shape=3x3");
    assert_ok(glia_model_set_weights(model, 0, weights, NULL, &error));
    draw(model, NULL, GLIA_PICTURE_FILTERS);
    assert_string_equal(TEXT("%s", "//g[@class='filter'][1]/path[1]/@fill"), "#005a94");
    assert_string_equal(TEXT("%s", "//g[@class='filter'][2]/path[2]/@fill"), "#b04300");
    assert_fails(glia_plot_model(model, NULL, GLIA_PICTURE_HITS, "a.svg", NULL, &error),
                 GLIA_ERROR_ARGUMENT, "needs a self-organising map");
}

TEST(a_maps_units_lie_on_its_own_grid) {
    const glia_data *data = blobs(context, 200, 3, 3, 0.5);
    for (size_t i = 0; i < 2; i++) {
        const glia_model *model =
            fit(glia_fit_som, data,
                i ? "grid=5x3 topology=hexagonal" : "grid=5x3 topology=rectangular");
        const glia_map *map = keep_map(glia_model_map(model, data, &error));
        size_t highest = 0;
        draw(model, data, GLIA_PICTURE_U_MATRIX);
        for (size_t unit = 0; unit < 15; unit++)
            highest = map->units[unit].u_height > map->units[highest].u_height ? unit : highest;
        assert_contains(
            TEXT("%s", "//g[@class='units']/path[last()]/@d"),
            i ? text_of("M%zu %zul", 2 * (highest % 5) + 1 + highest / 5 % 2, 3 * (highest / 5))
              : text_of("M%zu %zuh", highest % 5, highest / 5));
        draw(model, data, GLIA_PICTURE_GROUPS);
        const double side = NUMBER("%s", "/svg/text[3]/@x") - NUMBER("%s", "/svg/text[2]/@x");
        for (size_t unit = 0; unit < 15; unit++) {
            assert_string_equal(TEXT("/svg/text[%zu]", unit + 2), map->units[unit].label);
            assert_near(NUMBER("/svg/text[%zu]/@x - /svg/text[2]/@x", unit + 2),
                        side * map->units[unit].across, 0.5);
            assert_near(NUMBER("/svg/text[%zu]/@y - /svg/text[2]/@y", unit + 2),
                        side * map->units[unit].down, 0.5);
        }
        draw(model, NULL, GLIA_PICTURE_PLANES);
        assert_int_equal(count_of("//g[@class='units']"), 3);
    }
}

TEST(a_forecast_goes_on_from_its_history_beside_its_backtest) {
    double values[50];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = (double)(i + 10 * (i % 3));
    glia_forecast_options how = glia_forecast_options_default();
    how.horizon = 3;

    glia_forecast *found =
        glia_forecast_series(glia_fit_linear, doubles(values, NULL, 50, 1, 0), NULL, &how, &error);
    keep(found, release_forecast);
    assert_ok(glia_plot_forecast(found, "f.svg", "sales", &error));
    parse("f.svg");
    for (size_t line = 1; line <= 3; line++) {
        const points own = path_of("line", line);
        assert_near(own.at[own.count - 1][0], line < 3 ? 50 : 53, 0.05);
        for (size_t k = 0; k < own.count; k++)
            assert_near(own.at[k][1],
                        round(own.at[k][0] - 1) + 10 * fmod(round(own.at[k][0] - 1), 3), 0.1);
    }
}

TEST(a_report_has_what_fits_each_kind_and_users_text_stays_text) {
    const char *text = "<b>&x,\"]]>'\"\"\",</svg><script>\n";
    for (size_t row = 0; row < 60; row++)
        text = text_of("%s%g,%g,%s\n", text, uniform(0, 1) + (double)(row % 2), uniform(0, 1),
                       row % 2 ? "<img src=a>"
                               : "\x01\xef\xbf\xbf a label that goes on \xe6\x97\xa5\xe6\x9c\xac "
                                 "and on and on and on");
    const glia_data *data = csv(text);
    const struct {
        glia_fitter *function;
        const char *settings;
        size_t pictures;
    } kinds[] = {{glia_fit_mlp, "layers=3", 6},
                 {glia_fit_perceptron, "epochs=3", 6},
                 {glia_fit_svm, "", 4},
                 {glia_fit_svm, "task=one-class ignore=3", 1},
                 {glia_fit_som, "clusters=2", 5},
                 {glia_fit_rbf, "", 4},
                 {glia_fit_autoencoder, "layers=2", 2}};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        report(fit(kinds[i].function, data, kinds[i].settings), data);
        assert_int_equal(count_of("//svg"), kinds[i].pictures);
        assert_int_equal(count_of("//script | //b | //img | //@href | //@src | //@id"), 0);
        assert_contains(TEXT("%s", "/"), "<b>&x");
    }
    report(fit(glia_fit_logistic, data, ""), csv("<b>&x,\"]]>'\"\"\"\n1,2\n"));
    assert_contains(notes, "has no targets");
}

/* The page is as large as it gets once the rows are past the samples. */
TEST(many_rows_classes_or_units_make_a_small_page) {
    const glia_data *data = blobs(context, 60000, 2, 26, 3);
    report(fit(glia_fit_logistic, data, "solver=sgd epochs=2"), data);
    assert_true(page_size < 1000000 && count_of("//g[@class='rows']/path") == 1500);
    data = blobs(context, 300, 60, 50, 1);
    report(fit(glia_fit_som, data, "grid=120x100 topology=hexagonal epochs=1"), data);
    assert_true(page_size < 2000000);
    data = blobs(context, 3000, 2, 28, 50);
    report(fit(glia_fit_som, data, "grid=100x100 topology=hexagonal epochs=2"), data);
    assert_true(page_size < 2000000);
}

RUN_TESTS(CASE(the_loss_is_drawn_for_training_and_validation_and_for_a_trial),
          CASE(ticks_are_round_and_inside_whatever_the_range),
          CASE(the_confusion_matrix_has_the_counts_and_the_roc_curve_its_area),
          CASE(an_svms_boundary_margins_and_vectors_lie_where_its_decisions_say),
          CASE(the_regions_fill_the_frame_and_centres_are_marked),
          CASE(boundaries_are_straight_far_from_the_origin_and_between_voting_classes),
          CASE(a_sample_keeps_the_outlier_and_the_rare_class),
          CASE(long_labels_keep_what_tells_them_apart_and_unknown_ones_are_counted),
          CASE(a_regression_shows_its_rows_residuals_and_important_columns),
          CASE(weights_show_by_sign_and_size_in_a_diagram_and_in_filters),
          CASE(a_maps_units_lie_on_its_own_grid),
          CASE(a_forecast_goes_on_from_its_history_beside_its_backtest),
          CASE(a_report_has_what_fits_each_kind_and_users_text_stays_text),
          CASE(many_rows_classes_or_units_make_a_small_page))
