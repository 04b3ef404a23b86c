/* Showing a run's progress on standard error, and stopping it on Ctrl-C. */
#ifndef GLIA_CLI_PROGRESS_H
#define GLIA_CLI_PROGRESS_H

#include <glia.h>

typedef struct progress_bar {
    bool is_terminal, is_drawn;
    double first_time, first_fraction; /* Of the first report; a resumed run does not start at 0. */
    double shown_time;
} progress_bar;

/* From here on the first SIGINT or SIGTERM stops the run, and a second ends the program. */
void progress_start(progress_bar *bar, glia_options *options);
void progress_finish(const progress_bar *bar);

#endif
