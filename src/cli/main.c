/* The glia tool: choosing a command, running it, and reporting how it ended. */
#include "command.h"
#include "print.h"

#include <errno.h>
#include <string.h>

static const command *const commands[] = {&train_command,  &predict_command,  &eval_command,
                                          &cv_command,     &forecast_command, &info_command,
                                          &report_command, &convert_command,  NULL};

static const command *find_command(const char *name) {
    const command *const *at = commands;
    while (*at && strcmp((*at)->name, name) != 0)
        at++;
    return *at;
}

static void print_note(void *user, const char *message) {
    const invocation *call = user;
    if (!call->is_quiet)
        fprintf(stderr, "glia: note: %s\n", message);
}

static bool make_context(invocation *call) {
    glia_context_options options = glia_context_options_default();
    options.note = print_note;
    options.note_user = call;
    if (!take_count(call, FLAG_THREADS, &options.threads))
        return false;
    call->context = glia_context_new(&options, &call->error);
    return call->context != NULL;
}

static bool run_command(invocation *call, int argc, char **argv) {
    const bool wants_help =
        !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    const command *chosen = find_command(argv[wants_help && argc > 2 ? 2 : 1]);
    if (strcmp(argv[1], "--version") == 0) {
        const char *kernels = glia_simd_name(&call->error);
        return kernels && printf("glia %s (%s)\n", GLIA_VERSION, kernels) > 0;
    }
    if (strcmp(argv[1], "--man") == 0) {
        print_man_page(commands);
        return true;
    }
    if (!chosen && !wants_help)
        return fail(call, GLIA_ERROR_ARGUMENT, "there is no command \"%s\"; see glia --help",
                    argv[1]);
    if (!wants_help && !parse_arguments(call, chosen, argc - 1, argv + 1))
        return false;
    if (!chosen)
        print_overview(stdout, commands);
    else if (wants_help || call->flags[FLAG_HELP])
        print_help(chosen);
    else
        return make_context(call) && chosen->run(call);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr, commands);
        return STATUS_USAGE;
    }
    invocation call = {0};
    bool ok = run_command(&call, argc, argv);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = fail(&call, GLIA_ERROR_IO, "cannot write standard output: %s", strerror(errno));
    glia_model_free(call.model);
    glia_data_free(call.centres);
    glia_data_free(call.validation);
    glia_data_free(call.data);
    glia_context_free(call.context);
    if (ok)
        return STATUS_OK;
    print_word(stderr, "glia", call.error.message);
    return call.error.code == GLIA_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}
