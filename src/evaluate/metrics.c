#include "evaluate/metrics.h"

#include "base/number.h"
#include "layers/map.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

glia_scores glia_no_scores(void) {
    return (glia_scores){.accuracy = NAN,
                         .log_loss = NAN,
                         .baseline_accuracy = NAN,
                         .precision = NAN,
                         .recall = NAN,
                         .f1 = NAN,
                         .roc_auc = NAN,
                         .rmse = NAN,
                         .mae = NAN,
                         .outliers = NAN,
                         .r2 = NAN,
                         .reconstruction_error = NAN,
                         .quantization_error = NAN,
                         .topographic_error = NAN};
}

/* A target that never varies has no R^2. */
glia_scores glia_score_numbers(const double *actual, const double *predicted, size_t rows) {
    glia_scores scores = glia_no_scores();
    double mean = 0;
    double spread = 0; /* By Welford's update. */
    double squares = 0;
    double absolutes = 0;
    for (size_t row = 0; row < rows; row++) {
        if (isnan(actual[row]))
            continue;
        const double residual = actual[row] - predicted[row];
        const double offset = actual[row] - mean;
        mean += offset / (double)++scores.rows;
        spread += offset * (actual[row] - mean);
        squares += residual * residual;
        absolutes += fabs(residual);
    }
    if (scores.rows > 0) {
        scores.rmse = sqrt(squares / (double)scores.rows);
        scores.mae = absolutes / (double)scores.rows;
    }
    if (spread > 0)
        scores.r2 = 1 - squares / spread;
    return scores;
}

static int ascending(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* How many of the ascending values are below `value`, or with `or_equal` not above it. */
static size_t count_below(const float *values, size_t count, float value, bool or_equal) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (values[middle] < value || (or_equal && values[middle] == value))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The chance that a row of the class outranks a row of another; a tie counts half. */
static double area_under_roc(const glia_class_results *results, size_t index, float *positives) {
    const float *scores = results->probabilities + index;
    size_t count = 0;
    for (size_t row = 0; row < results->rows; row++)
        if (results->actual[row] == (double)index)
            positives[count++] = scores[row * results->stride];
    qsort(positives, count, sizeof *positives, ascending);
    double losses = 0;
    double pairs = 0;
    for (size_t row = 0; row < results->rows; row++) {
        if (isnan(results->actual[row]) || results->actual[row] == (double)index)
            continue;
        const float score = scores[row * results->stride];
        const size_t not_above = count_below(positives, count, score, true);
        losses += (double)(count_below(positives, not_above, score, false) + not_above) / 2;
        pairs += (double)count;
    }
    return pairs > 0 ? 1 - losses / pairs : (double)NAN;
}

/* A probability is kept a float's epsilon from zero, so that one sure mistake stays finite. */
static double log_loss(const glia_class_results *results, size_t rows) {
    double sum = 0;
    for (size_t row = 0; row < results->rows; row++) {
        const double actual = results->actual[row];
        const float p =
            actual >= 0 ? results->probabilities[row * results->stride + (size_t)actual] : 0;
        sum -= isnan(actual) ? 0 : log((double)fmaxf(p, FLT_EPSILON));
    }
    return sum / (double)rows;
}

static double ratio(size_t part, size_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

/* Means over the classes that occur or are predicted; that of ROC AUC over those that have one. */
static void average_classes(glia_scores *scores, const size_t *predictions) {
    glia_class_scores sum = {0};
    size_t ranked = 0;
    for (size_t k = 0; k < scores->class_count; k++) {
        const glia_class_scores *own = &scores->classes[k];
        sum.rows += own->rows > 0 || predictions[k] > 0;
        sum.precision += own->precision;
        sum.recall += own->recall;
        sum.f1 += own->f1;
        sum.roc_auc += isnan(own->roc_auc) ? 0 : own->roc_auc;
        ranked += isnan(own->roc_auc) ? 0 : 1;
    }
    scores->precision = sum.precision / (double)sum.rows;
    scores->recall = sum.recall / (double)sum.rows;
    scores->f1 = sum.f1 / (double)sum.rows;
    scores->roc_auc = ranked ? sum.roc_auc / (double)ranked : (double)NAN;
}

typedef struct tables {
    glia_class_scores *classes;
    size_t *confusion, *predictions;
    float *room;
} tables;

/* Two classes have one curve. It is taken from the second, as 1 - p loses a small p's digits. */
static void fill_roc_auc(const glia_class_results *results, tables into) {
    const bool two = results->classes == 2;
    for (size_t k = two ? 1 : 0; k < results->classes; k++)
        into.classes[k].roc_auc = area_under_roc(results, k, into.room);
    if (two)
        into.classes[0].roc_auc = into.classes[1].roc_auc;
}

static void fill_scores(glia_scores *scores, const glia_class_results *results, tables into) {
    const size_t count = results->classes;
    size_t correct = 0;
    for (size_t row = 0; row < results->rows; row++) {
        const double actual = results->actual[row];
        const size_t predicted = (size_t)results->predicted[row];
        scores->rows += isnan(actual) ? 0 : 1;
        into.predictions[predicted] += isnan(actual) ? 0 : 1;
        if (actual >= 0) {
            into.confusion[(size_t)actual * count + predicted]++;
            into.classes[(size_t)actual].rows++;
        }
    }
    for (size_t k = 0; k < count; k++) {
        const size_t hits = into.confusion[k * count + k];
        const size_t rows = into.classes[k].rows;
        into.classes[k] = (glia_class_scores){results->labels[k],
                                              rows,
                                              ratio(hits, into.predictions[k]),
                                              ratio(hits, rows),
                                              ratio(2 * hits, rows + into.predictions[k]),
                                              NAN};
        correct += hits;
    }
    if (results->probabilities)
        fill_roc_auc(results, into);
    if (scores->rows == 0)
        return;
    scores->accuracy = ratio(correct, scores->rows);
    scores->log_loss = results->probabilities ? log_loss(results, scores->rows) : (double)NAN;
    average_classes(scores, into.predictions);
}

bool glia_score_classes(glia_scores *scores, glia_arena *arena, const glia_class_results *results,
                        glia_error *error) {
    const size_t count = results->classes;
    glia_arena scratch = {.context = arena->context};
    const tables into = {glia_allocate(arena, count, sizeof(glia_class_scores), error),
                         glia_allocate(arena, count * count, sizeof(size_t), error),
                         glia_allocate(&scratch, count, sizeof(size_t), error),
                         glia_allocate(&scratch, results->rows, sizeof(float), error)};
    const bool ok = into.classes && into.confusion && into.predictions && into.room;
    *scores = glia_no_scores();
    scores->class_count = count;
    scores->classes = into.classes;
    scores->confusion = into.confusion;
    if (ok)
        fill_scores(scores, results, into);
    for (size_t k = 0; ok && scores->rows > 0 && k < count; k++)
        scores->baseline_accuracy =
            fmax(scores->baseline_accuracy, (double)into.classes[k].rows / (double)scores->rows);
    glia_arena_free(&scratch);
    return ok;
}

void glia_score_places(const glia_grid *grid, const glia_predictions *found,
                       double *quantization_error, double *topographic_error) {
    double distance = 0;
    size_t torn = 0;
    for (const glia_place *place = found->places; place < found->places + found->rows; place++) {
        distance += place->distance;
        torn += !glia_grid_adjoins(grid, place->unit, place->second);
    }
    *quantization_error = distance / (double)found->rows;
    *topographic_error = (double)torn / (double)found->rows;
}

/* The mean of the member at `offset`, over the targets where it is a number. */
static double mean_at(const glia_scores *targets, size_t count, size_t offset) {
    double sum = 0;
    size_t terms = 0;
    for (size_t i = 0; i < count; i++) {
        double value;
        memcpy(&value, (const char *)&targets[i] + offset, sizeof value);
        sum += isnan(value) ? 0 : value;
        terms += isnan(value) ? 0 : 1;
    }
    return terms ? sum / (double)terms : (double)NAN;
}

glia_scores glia_average_scores(const glia_scores *targets, size_t count) {
#define MEAN(member) .member = mean_at(targets, count, offsetof(glia_scores, member))
    glia_scores mean = {MEAN(accuracy),
                        MEAN(log_loss),
                        MEAN(baseline_accuracy),
                        MEAN(precision),
                        MEAN(recall),
                        MEAN(f1),
                        MEAN(roc_auc),
                        MEAN(rmse),
                        MEAN(mae),
                        MEAN(r2),
                        MEAN(reconstruction_error),
                        MEAN(quantization_error),
                        MEAN(topographic_error),
                        MEAN(outliers)};
#undef MEAN
    for (size_t i = 0; i < count; i++)
        mean.rows = glia_max(mean.rows, targets[i].rows);
    return mean;
}
