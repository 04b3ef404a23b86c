/* Reading the command line, and describing it. */
#include "command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const glia_option_info own_flags[FLAG_COUNT] = {
    [FLAG_OUTPUT] = {"o", "FILE", "where to write; - is standard output"},
    [FLAG_MODEL] = {"model", MODEL_NAMES, "default mlp"},
    [FLAG_VALIDATION_DATA] = {"validation-data", "FILE", "your own validation rows"},
    [FLAG_VALIDATION_LABELS] = {"validation-labels", "FILE", "their targets, if apart"},
    [FLAG_CENTER_DATA] = {"center-data", "FILE", "an RBF network's centres, a row each"},
    [FLAG_CODEBOOK] = {"codebook", "", "list the centres of a map, an RBF network or an SVM"},
    [FLAG_PROBABILITIES] = {"probabilities", "", "add a p_CLASS column for each class"},
    [FLAG_DECISIONS] = {"decisions", "", "add the decision values of an SVM or of step units"},
    [FLAG_SUPPORT] = {"support", "", "list an SVM's support vectors, by row"},
    [FLAG_ENCODE] = {"encode", "", "write an autoencoder's code for each row"},
    [FLAG_DECODE] = {"decode", "", "take codes, and write the rows that they stand for"},
    [FLAG_COEFFICIENTS] = {"coefficients", "", "list a single layer's, however many"},
    [FLAG_WEIGHTS] = {"weights", "", "list each layer's weights as they are stored"},
    [FLAG_HISTORY] = {"history", "", "list a model's loss by epoch"},
    [FLAG_IMPORTANCE] = {"importance", "", "list what the score loses without each column"},
    [FLAG_FOLDS] = {"folds", "N", "default 5"},
    [FLAG_HOLDOUT] = {"holdout", "FRACTION", "test once, on this share of the rows"},
    [FLAG_SPLIT] = {"split", "stratified|random|time", "default stratified"},
    [FLAG_TIME] = {"time", "COLUMN", "to sort by; default the first of dates"},
    [FLAG_SEARCH] = {"search", "GRID", "values to try, such as 'c=1|10; gamma=0.1|1'"},
    [FLAG_SCORE] = {"score", "NAME", "to judge by, such as log_loss; default accuracy or r2"},
    [FLAG_WINDOW] = {"window", "N", "past values to look at; default: by validation"},
    [FLAG_HORIZON] = {"horizon", "N", "values to predict; default 1"},
    [FLAG_DIRECTION] = {"direction", "", "predict only up or down"},
    [FLAG_THRESHOLD] = {"threshold", "P", "the probability above which the second class wins"},
    [FLAG_PICTURE] = {"picture",
                      "regions|confusion|roc|predicted|residuals|u-matrix|hits|groups|planes|"
                      "importance|loss|network|filters",
                      "write just this one"},
    [FLAG_TITLE] = {"title", "TEXT", "of the page or the picture"},
    [FLAG_PLOT] = {"plot", "FILE", "also draw it, as SVG"},
    [FLAG_FROM] = {"from", "MODEL", "train this model further"},
    [FLAG_PREFIX] = {"prefix", "NAME", "of the names in C; default the file's name"},
    [FLAG_INPUTS] = {"inputs", "NAMES", "of an imported model's inputs, in order"},
    [FLAG_DIVIDE_BY] = {"divide-by", "X", "what an imported model's inputs are first divided by"},
    [FLAG_TASK] = {"task", "classification|regression", "of an ONNX model"},
    [FLAG_CLASSES] = {"classes", "LABELS", "of an ONNX model's classes, in order"},
    [FLAG_LABELS] = {"labels", "FILE", "the targets of an IDX or NPY file"},
    [FLAG_HEADER] = {"header", "no|yes", "whether a CSV's first line names the columns"},
    [FLAG_TEXT] = {"text", "COLUMNS", "read these columns as text"},
    [FLAG_MISSING] = {"missing", "LIST", "further spellings of a missing cell"},
    [FLAG_ENCODING] = {"encoding", "NAME", "of text that is not UTF-8"},
    [FLAG_FIRST_INDEX] = {"first-index", "0|1", "of the columns in a LIBSVM file"},
    [FLAG_SEPARATOR] = {"separator", "SIGN", "of a CSV: one sign, tab or space"},
    [FLAG_DECIMAL] = {"decimal", "point|comma", "of a CSV's numbers"},
    [FLAG_DATES] = {"dates", "day-first|month-first", "how to read 01/02/2024"},
    [FLAG_TITLE_LINES] = {"title-lines", "N", "to skip above the header"},
    [FLAG_UNIT_LINES] = {"unit-lines", "N", "to skip below the header"},
    [FLAG_FOOTER_LINES] = {"footer-lines", "N", "to skip at the end"},
    [FLAG_KEEP] = {"keep", "COLUMNS", "carry these columns through to the output"},
    [FLAG_THREADS] = {"threads", "N", "default: all usable cores"},
    [FLAG_HELP] = {"help", "", "show this"},
};

/* getopt's value for a long flag is FIRST_LONG plus its index here, where the library's options
 * follow the tool's own flags. NULL past the last. */
enum { FIRST_LONG = 256, MOST_FLAGS = 160 };

static const glia_option_info *flag_at(size_t index) {
    return index < FLAG_COUNT ? &own_flags[index] : glia_options_describe(index - FLAG_COUNT);
}

static bool takes_flag(const command *chosen, size_t index) {
    return index < FLAG_COUNT ? (chosen->flags | WITH(FLAG_HELP)) & WITH(index) : chosen->trains;
}

static const char *dashes(size_t index) {
    return index == FLAG_OUTPUT ? "-" : "--";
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

/* A name may be both a flag of the tool's and an option of training. */
static size_t meant_flag(const command *chosen, size_t index) {
    for (size_t i = 0; flag_at(i); i++)
        if (takes_flag(chosen, i) && strcmp(flag_at(i)->name, flag_at(index)->name) == 0)
            return i;
    return index;
}

static bool take_flag(invocation *call, const command *chosen, size_t index) {
    if (!takes_flag(chosen, index))
        return fail(call, GLIA_ERROR_ARGUMENT, "%s%s does not apply to glia %s", dashes(index),
                    flag_at(index)->name, chosen->name);
    const char *value = flag_at(index)->values[0] ? optarg : "yes";
    if (index >= FLAG_COUNT)
        return glia_options_set(&call->training, flag_at(index)->name, value, &call->error);
    call->flags[index] = value;
    return true;
}

static bool read_flags(invocation *call, const command *chosen, int argc, char **argv) {
    struct option longs[MOST_FLAGS + 1] = {{0}};
    bool seen[MOST_FLAGS] = {false};
    for (size_t i = FLAG_OUTPUT + 1; i < MOST_FLAGS && flag_at(i); i++)
        longs[i - 1] = (struct option){flag_at(i)->name,
                                       flag_at(i)->values[0] ? required_argument : no_argument,
                                       NULL, FIRST_LONG + (int)meant_flag(chosen, i)};
    for (int found; (found = getopt_long(argc, argv, ":o:h", longs, NULL)) != -1;) {
        if (found == '?' && optopt > 0 && optopt < FIRST_LONG)
            return fail(call, GLIA_ERROR_ARGUMENT, "there is no option -%c; see --help", optopt);
        if (found == ':' || found == '?')
            return fail(call, GLIA_ERROR_ARGUMENT,
                        found == ':' ? "%s needs a value" : "there is no option %s; see --help",
                        argv[optind - 1]);
        const size_t index = found == 'o'   ? FLAG_OUTPUT
                             : found == 'h' ? FLAG_HELP
                                            : (size_t)(found - FIRST_LONG);
        if (seen[index])
            return fail(call, GLIA_ERROR_ARGUMENT, "%s%s is given twice; a list takes commas",
                        dashes(index), flag_at(index)->name);
        seen[index] = true;
        if (!take_flag(call, chosen, index))
            return false;
    }
    return true;
}

bool take_real(invocation *call, flag which, double *value) {
    const char *text = call->flags[which];
    char *end = NULL;
    *value = text ? strtod(text, &end) : *value;
    return !text || (end > text && !*end && isfinite(*value)) ||
           fail(call, GLIA_ERROR_ARGUMENT, "--%s must be a number, not \"%s\"",
                own_flags[which].name, text);
}

bool take_count(invocation *call, flag which, size_t *value) {
    const char *text = call->flags[which];
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    *value = text ? (size_t)strtoul(text, NULL, 10) : *value;
    return !text || (digits > 0 && digits < 10 && !text[digits]) ||
           fail(call, GLIA_ERROR_ARGUMENT, "--%s must be a whole number, not \"%s\"",
                own_flags[which].name, text);
}

bool take_choice(invocation *call, flag which, unsigned *value) {
    const char *text = call->flags[which];
    const char *choice = own_flags[which].values;
    for (unsigned number = 1; text && *choice; number++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *value = number;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return !text || fail(call, GLIA_ERROR_ARGUMENT, "--%s must be one of %s, not \"%s\"",
                         own_flags[which].name, own_flags[which].values, text);
}

static bool set_reading(invocation *call) {
    static const flag chosen[] = {FLAG_HEADER, FLAG_FIRST_INDEX, FLAG_DECIMAL, FLAG_DATES};
    glia_read_options *reading = &call->reading;
    unsigned choices[sizeof chosen / sizeof *chosen] = {0};
    for (size_t i = 0; i < sizeof chosen / sizeof *chosen; i++)
        if (!take_choice(call, chosen[i], &choices[i]))
            return false;
    reading->header = (glia_switch)choices[0];
    reading->first_index = (glia_first_index)choices[1];
    reading->decimal = (glia_decimal)choices[2];
    reading->dates = (glia_dates)choices[3];
    reading->labels = call->flags[FLAG_LABELS];
    reading->text = call->flags[FLAG_TEXT];
    reading->missing = call->flags[FLAG_MISSING];
    reading->encoding = call->flags[FLAG_ENCODING];
    reading->separator = call->flags[FLAG_SEPARATOR];
    reading->keep = call->flags[FLAG_KEEP];
    return take_count(call, FLAG_TITLE_LINES, &reading->title_lines) &&
           take_count(call, FLAG_UNIT_LINES, &reading->unit_lines) &&
           take_count(call, FLAG_FOOTER_LINES, &reading->footer_lines);
}

bool parse_arguments(invocation *call, const command *chosen, int argc, char **argv) {
    call->training = glia_options_default();
    call->reading = glia_read_options_default();
    if (!read_flags(call, chosen, argc, argv) || !set_reading(call))
        return false;
    call->operands = argv + optind;
    return call->flags[FLAG_HELP] || (size_t)(argc - optind) == chosen->operand_count ||
           fail(call, GLIA_ERROR_ARGUMENT, "usage: glia %s %s", chosen->name, chosen->usage);
}
