/* Reading the command line. */
#include "command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* getopt's value for a long flag is FIRST_LONG plus its index. */
enum { FIRST_LONG = 256, MOST_FLAGS = 160 };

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
                flag_at(which)->name, text);
}

bool take_count(invocation *call, flag which, size_t *value) {
    const char *text = call->flags[which];
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    *value = text ? (size_t)strtoul(text, NULL, 10) : *value;
    return !text || (digits > 0 && digits < 10 && !text[digits]) ||
           fail(call, GLIA_ERROR_ARGUMENT, "--%s must be a whole number, not \"%s\"",
                flag_at(which)->name, text);
}

bool take_choice(invocation *call, flag which, unsigned *value) {
    const char *text = call->flags[which];
    const char *choice = flag_at(which)->values;
    for (unsigned number = 1; text && *choice; number++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *value = number;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return !text || fail(call, GLIA_ERROR_ARGUMENT, "--%s must be one of %s, not \"%s\"",
                         flag_at(which)->name, flag_at(which)->values, text);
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
    const size_t count = (size_t)(argc - optind);
    if (!call->flags[FLAG_HELP] && count > chosen->operand_count)
        return fail(call, GLIA_ERROR_ARGUMENT, "\"%s\" is one argument too many; usage: glia %s %s",
                    call->operands[chosen->operand_count], chosen->name, chosen->usage);
    return call->flags[FLAG_HELP] || count == chosen->operand_count ||
           fail(call, GLIA_ERROR_ARGUMENT, "usage: glia %s %s", chosen->name, chosen->usage);
}
