#include "command.h"
#include "print.h"

#include <stdlib.h>

/* A wider matrix cannot be read on a screen. */
enum { MOST_CONFUSION_CLASSES = 40, SCORE_WIDTH = 11 };

static int label_width(const glia_scores *scores, const char *heading) {
    int width = wider(0, heading);
    for (size_t k = 0; k < scores->class_count; k++)
        width = wider(width, scores->classes[k].label);
    return width;
}

static void print_score(double value) {
    char text[32] = "-";
    if (!isnan(value))
        snprintf(text, sizeof text,
                 value == 0 || (fabs(value) >= 0.01 && fabs(value) < 1e4) ? "%.4f" : "%.4g", value);
    printf(" %*s", SCORE_WIDTH - 1, text);
}

static void print_classes(const glia_scores *scores) {
    const int width = label_width(scores, "class");
    printf("\n%-*s       rows  precision     recall         f1    roc_auc\n", width, "class");
    for (size_t k = 0; k < scores->class_count; k++) {
        const glia_class_scores *own = &scores->classes[k];
        const double values[] = {own->precision, own->recall, own->f1, own->roc_auc};
        print_padded(stdout, own->label, width);
        printf("%*zu", SCORE_WIDTH, own->rows);
        for (size_t i = 0; i < sizeof values / sizeof *values; i++)
            print_score(values[i]);
        putchar('\n');
    }
}

static void print_confusion(const glia_scores *scores) {
    const char *corner = "actual \\ predicted";
    const size_t count = scores->class_count;
    const int width = label_width(scores, corner);
    int digits = 1;
    for (size_t k = 0; k < count; k++) {
        const int own = snprintf(NULL, 0, "%zu", scores->classes[k].rows);
        digits = own > digits ? own : digits;
    }
    printf("\n%-*s", width, corner);
    for (size_t k = 0; k < count; k++) {
        fputs("  ", stdout);
        print_padded(stdout, scores->classes[k].label, -digits);
    }
    for (size_t actual = 0; actual < count; actual++) {
        putchar('\n');
        print_padded(stdout, scores->classes[actual].label, width);
        for (size_t k = 0; k < count; k++)
            printf("  %*zu", wider(digits, scores->classes[k].label),
                   scores->confusion[actual * count + k]);
    }
    putchar('\n');
}

static void print_each_target(const glia_model *model, const glia_scores *scores) {
    const bool classes = scores->targets[0].class_count > 0;
    char room[POSITION_SIZE];
    int width = wider(0, "target");
    for (size_t i = 0; i < scores->target_count; i++)
        width = wider(width, column_name(glia_model_target(model, i), i, room));
    printf("\n%-*s%s\n", width, "target",
           classes ? "   accuracy         f1    roc_auc" : "       rmse        mae         r2");
    for (size_t i = 0; i < scores->target_count; i++) {
        const glia_scores *own = &scores->targets[i];
        print_padded(stdout, column_name(glia_model_target(model, i), i, room), width);
        print_score(classes ? own->accuracy : own->rmse);
        print_score(classes ? own->f1 : own->mae);
        print_score(classes ? own->roc_auc : own->r2);
        putchar('\n');
    }
}

/* The most important first. */
static bool show_importance(invocation *call) {
    const size_t count = glia_model_describe(call->model).inputs;
    double *values = calloc(count, sizeof *values);
    if (!values)
        return fail(call, GLIA_ERROR_MEMORY, "out of memory");
    const bool ok = glia_model_importance(call->model, call->data, call->flags[FLAG_SCORE], values,
                                          &call->error);
    if (ok)
        printf("\n%*s  column\n", SCORE_WIDTH, "importance");
    for (size_t rank = 0; ok && rank < count; rank++) {
        char room[POSITION_SIZE];
        size_t best = 0;
        for (size_t i = 0; i < count; i++)
            best = values[i] > values[best] ? i : best;
        printf("%*.4f  ", SCORE_WIDTH, values[best]);
        print_text(stdout, column_name(glia_model_input(call->model, best), best, room));
        putchar('\n');
        values[best] = -INFINITY;
    }
    free(values);
    return ok;
}

static bool run(invocation *call) {
    if (call->flags[FLAG_SCORE] && !call->flags[FLAG_IMPORTANCE])
        return fail(call, GLIA_ERROR_ARGUMENT, "--score applies only with --importance");
    if (!load_model_and_data(call))
        return false;
    const double start = seconds_now();
    glia_scores *scores = glia_model_evaluate(call->model, call->data, &call->error);
    if (!scores)
        return false;
    print_count(stdout, "rows", scores->rows);
    print_scores(stdout, scores);
    printf("predict_seconds: %.3f\n", seconds_now() - start);
    if (scores->target_count > 1)
        print_each_target(call->model, scores);
    if (scores->class_count > 0)
        print_classes(scores);
    if (scores->class_count > 0 && scores->class_count <= MOST_CONFUSION_CLASSES)
        print_confusion(scores);
    glia_scores_free(scores);
    return show_clusters(call, stdout) && (!call->flags[FLAG_IMPORTANCE] || show_importance(call));
}

const command eval_command = {
    .name = "eval",
    .usage = "MODEL DATA",
    .summary = "Score a model on rows whose targets are known.",
    .examples = "  glia eval penguins.glia test.csv --importance\n"
                "  glia eval m.glia test-images.gz --labels test-labels.gz\n",
    .operand_count = 2,
    .flags = WITH(FLAG_IMPORTANCE) | WITH(FLAG_SCORE) | WITH(FLAG_THRESHOLD) | WITH(FLAG_THREADS) |
             IMPORTING_FLAGS | READING_FLAGS,
    .run = run};
