#include "print.h"

#include <stdlib.h>

void print_text(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool wide_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        fputc(wide_control || *at < 0x20 || *at == 0x7f ? '?' : *at, out);
        at += wide_control;
    }
}

static size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

int wider(int width, const char *text) {
    enum { WIDEST = 60 };
    const size_t own = text_width(text);
    return own > (size_t)width && own <= WIDEST ? (int)own : width;
}

void print_padded(FILE *out, const char *text, int width) {
    const size_t used = text_width(text);
    const int spaces = used < (size_t)abs(width) ? abs(width) - (int)used : 0;
    fprintf(out, "%*s", width < 0 ? spaces : 0, "");
    print_text(out, text);
    fprintf(out, "%*s", width < 0 ? 0 : spaces, "");
}

void print_word(FILE *out, const char *name, const char *value) {
    print_text(out, name);
    fputs(": ", out);
    print_text(out, value);
    fputc('\n', out);
}

void print_count(FILE *out, const char *name, size_t value) {
    fprintf(out, "%s: %zu\n", name, value);
}

void print_real(FILE *out, const char *name, double value) {
    if (!isnan(value))
        fprintf(out, "%s: %.6g\n", name, value);
}

const char *column_name(glia_column column, size_t index, char room[POSITION_SIZE]) {
    snprintf(room, POSITION_SIZE, "%zu", index + 1);
    return column.name && column.name[0] ? column.name : room;
}

void print_data_summary(FILE *out, const glia_data *data) {
    const glia_data_info info = glia_data_describe(data);
    print_count(out, "rows", info.rows);
    print_count(out, "columns", info.columns);
    print_count(out, "missing", info.missing);
    if (info.nonzeros != GLIA_AUTO)
        print_count(out, "nonzeros", info.nonzeros);
}

static void print_targets(FILE *out, const glia_model *model, size_t count) {
    const glia_column first = glia_model_target(model, 0);
    if (count > 1)
        print_count(out, "targets", count);
    for (size_t i = 0; first.name && i < count; i++) {
        char room[POSITION_SIZE];
        fputs(i ? "," : "target: ", out);
        print_text(out, column_name(glia_model_target(model, i), i, room));
        fputs(i + 1 < count ? "" : "\n", out);
    }
    if (first.category_count > 0)
        print_count(out, "classes", first.category_count);
}

void print_model_summary(FILE *out, const glia_model *model) {
    const glia_model_info info = glia_model_describe(model);
    print_word(out, "model", info.kind);
    static const char *const tasks[] = {
        "", "classification", "regression", "reconstruction", "clustering", "one-class"};
    print_word(out, "task", tasks[info.task]);
    if (info.task < GLIA_TASK_RECONSTRUCTION)
        print_targets(out, model, info.targets);
    print_real(out, "threshold", info.threshold);
    print_count(out, "inputs", info.inputs);
    for (size_t i = 0; i < info.layers; i++)
        fprintf(out, "%s%s", i ? "," : "layers: ", glia_model_layer(model, i).text);
    fputc('\n', out);
    print_count(out, "parameters", info.parameters);
    if (info.stop == GLIA_STOP_NONE && info.training_rows == 0)
        return;
    print_count(out, "training_rows", info.training_rows);
    if (info.validation_rows > 0)
        print_count(out, "validation_rows", info.validation_rows);
    if (info.support.machine_count == 0)
        print_count(out, "epochs", info.epochs);
    print_word(out, "stopped", glia_stop_spell(info.stop));
    if (info.mistakes != GLIA_AUTO && info.task == GLIA_TASK_CLASSIFICATION)
        print_word(out, "separated", info.mistakes == 0 ? "yes" : "no");
    if (info.mistakes != GLIA_AUTO)
        print_count(out, "mistakes", info.mistakes);
    print_support_summary(out, &info);
    if (info.best_epoch > 0)
        print_count(out, "best_epoch", info.best_epoch);
    if (info.epochs > 0) {
        const glia_epoch kept = info.history[(info.best_epoch ? info.best_epoch : info.epochs) - 1];
        print_real(out, "loss", kept.loss);
        print_real(out, "validation_loss", kept.validation_loss);
    }
    print_real(out, "quantization_error", info.quantization_error);
    print_real(out, "topographic_error", info.topographic_error);
}

void print_scores(FILE *out, const glia_scores *scores) {
    print_real(out, "accuracy", scores->accuracy);
    print_real(out, "baseline_accuracy", scores->baseline_accuracy);
    print_real(out, "precision", scores->precision);
    print_real(out, "recall", scores->recall);
    print_real(out, "f1", scores->f1);
    print_real(out, "log_loss", scores->log_loss);
    print_real(out, "roc_auc", scores->roc_auc);
    print_real(out, "rmse", scores->rmse);
    print_real(out, "mae", scores->mae);
    print_real(out, "r2", scores->r2);
    print_real(out, "reconstruction_error", scores->reconstruction_error);
    print_real(out, "quantization_error", scores->quantization_error);
    print_real(out, "topographic_error", scores->topographic_error);
    print_real(out, "outliers", scores->outliers);
}
