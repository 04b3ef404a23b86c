/* The help and the man page, both from the tables of commands and flags. */
#include "command.h"

void print_overview(FILE *out, const command *const *commands) {
    fputs("glia trains and runs feedforward neural networks.\n\nUsage:\n", out);
    for (; *commands; commands++)
        fprintf(out, "  glia %s %s\n", (*commands)->name, (*commands)->usage);
    fputs("  glia --version\n  glia --man\n\nEach command has --help, with examples.\n", out);
}

void print_help(const command *chosen) {
    enum { HELP_COLUMN = 30 };
    printf("Usage: glia %s %s\n\n%s\n\nOptions:\n", chosen->name, chosen->usage, chosen->summary);
    for (size_t i = 0; flag_at(i); i++) {
        const glia_option_info *info = flag_at(i);
        if (i == FLAG_COUNT && chosen->trains)
            printf("\nTraining options:\n");
        if (!takes_flag(chosen, i))
            continue;
        const int width = printf("  %s%s %s", dashes(i), info->name, info->values);
        printf("%s%*s%s\n", width < HELP_COLUMN ? "" : "\n",
               width < HELP_COLUMN ? HELP_COLUMN - width : HELP_COLUMN, "", info->help);
    }
    printf("\nExamples:\n%s", chosen->examples);
}

/* Escaped, so that what is copied from the page can be typed. A line may break after a bar. */
static void put_roff(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text; text++)
        fputs(*text == '-'    ? "\\-"
              : *text == '\\' ? "\\e"
              : *text == '\'' ? "\\(aq"
              : *text == '|'  ? "|\\:"
                              : (char[]){*text, '\0'},
              stdout);
    fputs(after, stdout);
}

/* Lists the flags from `first` up to `end`, but for any that `chosen` does not take. */
static void put_flags(const command *chosen, size_t first, size_t end) {
    for (size_t i = first; i < end && flag_at(i); i++) {
        if (chosen && !takes_flag(chosen, i))
            continue;
        put_roff(".TP\n\\fB", dashes(i), "");
        put_roff("", flag_at(i)->name, flag_at(i)->values[0] ? "\\fR " : "");
        put_roff("\\fI", flag_at(i)->values, "\\fR\n");
        put_roff("\\&", flag_at(i)->help, "\n");
    }
}

static void put_command(const command *chosen) {
    printf(".SS %s\n%s\n", chosen->name, chosen->summary);
    put_flags(chosen, 0, FLAG_LABELS);
    put_roff(".PP\n.EX\n", chosen->examples, ".EE\n");
}

void print_man_page(const command *const *commands) {
    fputs(".TH GLIA 1 \"\" \"glia " GLIA_VERSION "\"\n.ad l\n.nh\n.SH NAME\n"
          "glia \\- train and run feedforward neural networks\n.SH SYNOPSIS\n.nf\n",
          stdout);
    for (const command *const *at = commands; *at; at++) {
        printf("\\fBglia %s\\fR ", (*at)->name);
        put_roff("", (*at)->usage, "\n");
    }
    fputs(".fi\n.SH DESCRIPTION\n"
          "DATA is a CSV, ARFF, IDX, NPY, LIBSVM or FANN file, gzipped or not.\n"
          "MODEL is a file of glia, ONNX, FANN or LIBSVM.\n"
          "The name \\- is standard input or output.\n"
          "Results go to standard output; progress, notes and errors go to standard error.\n"
          "A file is written whole or not at all.\n.SH COMMANDS\n",
          stdout);
    for (; *commands; commands++)
        put_command(*commands);
    fputs(".SH READING AND GENERAL OPTIONS\n", stdout);
    put_flags(NULL, FLAG_LABELS, FLAG_COUNT);
    fputs(".SH TRAINING OPTIONS\nThese are for train, cv and forecast.\n"
          "One that does not apply to the model is an error.\n",
          stdout);
    put_flags(NULL, FLAG_COUNT, SIZE_MAX);
    fputs(".SH ENVIRONMENT\n.TP\n.B GLIA_SIMD\n"
          "Forces the kernels: avx512, avx2, neon or baseline.\n"
          ".SH EXIT STATUS\n0 for success, 1 for a failure, and 2 for wrong usage.\n",
          stdout);
}
