#include "progress.h"

#include "command.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/ioctl.h>
#endif

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

static int terminal_width(void) {
#ifndef _WIN32
    struct winsize terminal = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0)
        return terminal.ws_col;
#endif
    return 80;
}

/* Only once, so that a second signal ends the program. */
static void catch_signal(int number) {
#ifdef _WIN32
    signal(number, interrupt);
#else
    const struct sigaction action = {.sa_handler = interrupt,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(number, &action, NULL);
#endif
}

static void describe(char *line, size_t size, const progress_bar *bar,
                     const glia_progress *progress, double now) {
    const double gained = progress->fraction - bar->first_fraction;
    char validation[32] = "";
    char left[32] = "";
    if (!isnan(progress->validation_loss))
        snprintf(validation, sizeof validation, "  val %.4g", progress->validation_loss);
    if (gained > 0) {
        const double seconds = ceil((now - bar->first_time) * (1 - progress->fraction) / gained);
        snprintf(left, sizeof left, "  %.0f:%02.0f left", floor(seconds / 60), fmod(seconds, 60));
    }
    if (isnan(progress->loss))
        snprintf(line, size, "%3.0f%%%s", floor(100 * progress->fraction), left);
    else
        snprintf(line, size, "%3.0f%%  epoch %zu/%zu  loss %.4g%s%s",
                 floor(100 * progress->fraction), progress->epoch, progress->epochs, progress->loss,
                 validation, left);
}

/* Cut to the terminal's width, since a line that wraps cannot be drawn over. */
static void draw(const char *text, double fraction) {
    static const char full[] = "####################";
    enum { CELLS = sizeof full - 1 };
    char line[256];
    snprintf(line, sizeof line, "[%-*.*s] %s", CELLS, (int)(fraction * CELLS), full, text);
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
}

/* A terminal is redrawn ten times a second; a log gets a line every ten seconds. */
static bool show(void *user, const glia_progress *progress) {
    progress_bar *bar = user;
    const double now = seconds_now();
    if (bar->first_time == 0) {
        bar->first_time = now;
        bar->first_fraction = progress->fraction;
    }
    if (now - bar->shown_time >= (bar->is_terminal ? 0.1 : 10)) {
        char text[200];
        describe(text, sizeof text, bar, progress, now);
        if (bar->is_terminal)
            draw(text, progress->fraction);
        else
            fprintf(stderr, "%s\n", text);
        bar->is_drawn = bar->is_terminal;
        bar->shown_time = now;
    }
    return !interrupted;
}

void progress_start(progress_bar *bar, glia_options *options) {
    const bool is_terminal = isatty(STDERR_FILENO);
    *bar =
        (progress_bar){.is_terminal = is_terminal, .shown_time = is_terminal ? 0 : seconds_now()};
    options->progress = show;
    options->progress_user = bar;
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
}

void progress_finish(const progress_bar *bar) {
    if (bar->is_drawn)
        fputs("\r\033[K", stderr);
}
