#include "command.h"
#include "print.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool fail(invocation *call, glia_status code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->error.code = code;
    vsnprintf(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    return false;
}

static const struct {
    const char *name;
    glia_fitter *fit;
} models[] = {{"mlp", glia_fit_mlp},
              {"cnn", glia_fit_cnn},
              {"autoencoder", glia_fit_autoencoder},
              {"perceptron", glia_fit_perceptron},
              {"adaline", glia_fit_adaline},
              {"hebb", glia_fit_hebb},
              {"linear", glia_fit_linear},
              {"logistic", glia_fit_logistic},
              {"rbf", glia_fit_rbf},
              {"som", glia_fit_som},
              {"svm", glia_fit_svm}};

glia_fitter *choose_model(invocation *call) {
    const char *name = call->flags[FLAG_MODEL];
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        if (!name || strcasecmp(name, models[i].name) == 0)
            return models[i].fit;
    fail(call, GLIA_ERROR_ARGUMENT, "--model must be one of %s, not \"%s\"", MODEL_NAMES, name);
    return NULL;
}

static bool keep_half(invocation *call) {
    const bool encodes = call->flags[FLAG_ENCODE];
    if (encodes == (call->flags[FLAG_DECODE] != NULL))
        return !encodes || fail(call, GLIA_ERROR_ARGUMENT,
                                "give --encode or --decode; with neither, it does both");
    glia_model *whole = call->model;
    call->model = (encodes ? glia_model_encoder : glia_model_decoder)(whole, &call->error);
    glia_model_free(whole);
    return call->model != NULL;
}

bool load_model(invocation *call, const char *path) {
    glia_import_options options = glia_import_options_default();
    double threshold = NAN;
    unsigned task = 0;
    if (!take_real(call, FLAG_DIVIDE_BY, &options.divide_by) ||
        !take_choice(call, FLAG_TASK, &task) || !take_real(call, FLAG_THRESHOLD, &threshold))
        return false;
    options.task = (glia_task)task;
    options.inputs = call->flags[FLAG_INPUTS];
    options.classes = call->flags[FLAG_CLASSES];
    call->model = glia_model_import(call->context, path, &options, &call->error);
    return call->model && keep_half(call) &&
           (isnan(threshold) || glia_model_set_threshold(call->model, threshold, &call->error));
}

bool load_model_and_data(invocation *call) {
    const char *model = call->operands[0];
    const char *data = call->operands[1];
    if (glia_file_is_model(data))
        return fail(call, GLIA_ERROR_ARGUMENT,
                    glia_file_is_model(model) ? "%s is a model, not data"
                                              : "the model, %s, must come before the data",
                    data);
    if (!load_model(call, model))
        return false;
    call->reading.schema = glia_model_schema(call->model);
    call->data = glia_data_read(call->context, data, &call->reading, &call->error);
    return call->data != NULL;
}

bool show_clusters(invocation *call, FILE *out) {
    if (!glia_model_describe(call->model).is_map)
        return true;
    glia_map *map = glia_model_map(call->model, NULL, &call->error);
    if (map && map->clusters > 1) {
        glia_map_free(map);
        call->is_quiet = true; /* The data has had its notes. */
        map = glia_model_map(call->model, call->data, &call->error);
    }
    if (map)
        print_clusters(out, map);
    const bool ok = map != NULL;
    glia_map_free(map);
    return ok;
}

/* `b` may be - for standard input. */
static bool is_same_file(const char *a, const char *b) {
#ifdef _WIN32 /* Its st_ino is always 0. */
    char first[PATH_MAX];
    char second[PATH_MAX];
    return _fullpath(first, a, PATH_MAX) && _fullpath(second, b, PATH_MAX) &&
           !strcasecmp(first, second);
#else
    struct stat first;
    struct stat second;
    if (stat(a, &first) != 0 ||
        (strcmp(b, "-") == 0 ? fstat(STDIN_FILENO, &second) : stat(b, &second)) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
#endif
}

bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* Returns 0, or the errno that writing would meet. A file is replaced by way of its folder. */
static int writing_obstacle(const char *path) {
    struct stat status;
    char copy[PATH_MAX];
    const bool exists = stat(path, &status) == 0;
    if (!path[0] || (exists && S_ISDIR(status.st_mode)))
        return exists ? EISDIR : ENOENT;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(status.st_mode))
        return 0;
    snprintf(copy, sizeof copy, "%s", path);
    if (!exists && path[strlen(path) - 1] == '/')
        return ENOENT;
    return access(dirname(copy), W_OK) == 0 ? 0 : errno;
}

bool check_destination(invocation *call, const char *path, const char *const *inputs,
                       size_t count) {
    if (is_standard_output(path))
        return true;
    for (size_t i = 0; i < count; i++)
        if (inputs[i] && is_same_file(path, inputs[i]))
            return fail(
                call, GLIA_ERROR_ARGUMENT,
                "writing %s would destroy a file that this command uses; choose another name",
                path);
    const int obstacle = writing_obstacle(path);
    return !obstacle || fail(call, GLIA_ERROR_IO, "cannot write %s: %s", path, strerror(obstacle));
}

bool check_model_name(invocation *call, const char *path) {
    const char *ending = strrchr(path, '.');
    return !ending || (strcasecmp(ending, ".c") != 0 && strcasecmp(ending, ".onnx") != 0) ||
           fail(call, GLIA_ERROR_ARGUMENT,
                "%s would be a model of glia's own; name it .glia, and make a %s file of that with "
                "glia convert",
                path, ending);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
