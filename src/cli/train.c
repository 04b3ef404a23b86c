#include "command.h"
#include "print.h"
#include "progress.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

/* Unless the user keeps checkpoints, one is written only on Ctrl-C: over the one that was resumed,
 * or else under a name that is free. */
static void choose_checkpoint(glia_options *options, const char *output, char name[PATH_MAX]) {
    if (options->checkpoint)
        return;
    const bool is_stream = strcmp(output, "-") == 0 || strncmp(output, "/dev/", 5) == 0;
    const char *stem = is_stream ? "glia" : output;
    snprintf(name, PATH_MAX, "%s.checkpoint", stem);
    for (unsigned number = 2; access(name, F_OK) == 0; number++)
        snprintf(name, PATH_MAX, "%s.checkpoint%u", stem, number);
    options->checkpoint =
        options->resume && glia_file_is_model(options->resume) ? options->resume : name;
    if (options->checkpoint_every == GLIA_AUTO)
        options->checkpoint_every = 0;
}

static bool check_files(invocation *call) {
    const char *output = call->flags[FLAG_OUTPUT];
    const char *checkpoint = call->training.checkpoint;
    const char *const inputs[] = {call->operands[0],
                                  call->flags[FLAG_LABELS],
                                  call->flags[FLAG_VALIDATION_DATA],
                                  call->flags[FLAG_VALIDATION_LABELS],
                                  call->flags[FLAG_CENTER_DATA],
                                  call->flags[FLAG_FROM],
                                  output};
    const size_t count = sizeof inputs / sizeof *inputs;
    if (!output)
        return fail(call, GLIA_ERROR_ARGUMENT,
                    "name the model's file with -o, as in -o model.glia");
    if (call->flags[FLAG_VALIDATION_LABELS] && !call->flags[FLAG_VALIDATION_DATA])
        return fail(call, GLIA_ERROR_ARGUMENT, "--validation-labels needs --validation-data");
    if (glia_file_is_model(call->operands[0]))
        return fail(call, GLIA_ERROR_ARGUMENT, "%s is a model, not data", call->operands[0]);
    return check_model_name(call, output) && check_destination(call, output, inputs, count - 1) &&
           (!checkpoint || check_destination(call, checkpoint, inputs, count));
}

/* Does nothing without a path. */
static bool read_file(invocation *call, const char *path, const char *labels, glia_data **data) {
    call->reading.labels = labels;
    *data = path ? glia_data_read(call->context, path, &call->reading, &call->error) : NULL;
    return *data || !path;
}

static bool read_data(invocation *call) {
    const bool ok = read_file(call, call->operands[0], call->flags[FLAG_LABELS], &call->data) &&
                    read_file(call, call->flags[FLAG_VALIDATION_DATA],
                              call->flags[FLAG_VALIDATION_LABELS], &call->validation) &&
                    read_file(call, call->flags[FLAG_CENTER_DATA], NULL, &call->centres);
    call->training.validation_data = call->validation;
    call->training.center_data = call->centres;
    return ok;
}

static bool load_start(invocation *call) {
    if (!call->flags[FLAG_FROM])
        return !(call->flags[FLAG_INPUTS] || call->flags[FLAG_DIVIDE_BY] ||
                 call->flags[FLAG_CLASSES]) ||
               fail(call, GLIA_ERROR_ARGUMENT,
                    "--inputs, --divide-by and --classes apply only with --from");
    if (call->flags[FLAG_MODEL])
        return fail(call, GLIA_ERROR_ARGUMENT, "give --from or --model, not both");
    if (call->training.task)
        call->flags[FLAG_TASK] =
            call->training.task == GLIA_TASK_CLASSIFICATION ? "classification" : "regression";
    call->training.task = GLIA_TASK_AUTO;
    if (!load_model(call, call->flags[FLAG_FROM]))
        return false;
    call->reading.schema = glia_model_schema(call->model);
    return true;
}

/* The exact solvers have no state to keep. */
static bool fail_interrupted(invocation *call, const char *output, const char *checkpoint) {
    if (!glia_file_is_model(checkpoint))
        return fail(call, GLIA_ERROR_IO, "interrupted, so %s was not written", output);
    return fail(call, GLIA_ERROR_IO,
                "interrupted, so %s was not written. The work so far is in %s, which serves as a "
                "model; to go on, run the same command with --resume %s",
                output, checkpoint, checkpoint);
}

static bool run(invocation *call) {
    glia_fitter *fit = choose_model(call);
    if (!fit || !check_files(call) || !load_start(call) || !read_data(call))
        return false;
    const char *output = call->flags[FLAG_OUTPUT];
    glia_options options = call->training;
    char checkpoint[PATH_MAX];
    progress_bar bar;
    choose_checkpoint(&options, output, checkpoint);
    progress_start(&bar, &options);
    const double start = seconds_now();
    const bool ok = call->model ? glia_model_train(call->model, call->data, &options, &call->error)
                                : (call->model = fit(call->data, &options, &call->error)) != NULL;
    const double seconds = seconds_now() - start;
    progress_finish(&bar);
    if (ok && glia_model_describe(call->model).stop == GLIA_STOP_CALLBACK)
        return fail_interrupted(call, output, options.checkpoint);
    if (!ok || !glia_model_save(call->model, output, &call->error))
        return false;
    FILE *results = is_standard_output(output) ? stderr : stdout;
    print_data_summary(results, call->data);
    print_model_summary(results, call->model);
    fprintf(results, "train_seconds: %.3f\n", seconds);
    return show_clusters(call, results);
}

const command train_command = {
    .name = "train",
    .usage = "DATA -o MODEL [options]",
    .summary =
        "Train a model on a CSV, ARFF, IDX, NPY, LIBSVM or FANN file. Ctrl-C keeps a checkpoint.",
    .examples =
        "  glia train penguins.csv --target species -o penguins.glia\n"
        "  glia train images.gz --labels labels.gz --layers 256,128 --epochs 15 -o m.glia\n"
        "  glia train images.npy --labels labels.npy --model cnn --shift 2 -o m.glia\n"
        "  glia train gate.csv --model perceptron --textbook -o gate.glia\n"
        "  glia train houses.csv --target price --model linear -o price.glia\n"
        "  glia train customers.csv --model som --clusters 4 -o map.glia\n"
        "  glia train heart_scale --model svm --c 2 --gamma 0.1 --probabilities -o m.glia\n"
        "  glia train spirals.train --layers 20:tanh,10:tanh --optimizer lbfgs --epochs 8000 \\\n"
        "      -o m.glia\n",
    .operand_count = 1,
    .flags = WITH(FLAG_OUTPUT) | WITH(FLAG_MODEL) | WITH(FLAG_VALIDATION_DATA) |
             WITH(FLAG_VALIDATION_LABELS) | WITH(FLAG_CENTER_DATA) | WITH(FLAG_FROM) |
             (IMPORTING_FLAGS & ~WITH(FLAG_TASK)) | WITH(FLAG_THREADS) | READING_FLAGS,
    .trains = true,
    .run = run};
