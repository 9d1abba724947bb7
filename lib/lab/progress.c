#include "lab/progress.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "numerics/fail.h"

struct at_progress {
    pthread_mutex_t lock;
    const char *title;
    double total, done;
    double began, next_report; /* in seconds */
    bool terminal, shown;
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

at_progress *at_progress_begin(const char *title, double total)
{
    at_progress *progress = at_allocate(1, sizeof *progress);
    const char *kind = getenv("TERM");
    const bool terminal = isatty(STDERR_FILENO) && (kind == NULL || strcmp(kind, "dumb") != 0);
    *progress = (at_progress){.title = title, .total = total, .began = now(), .terminal = terminal};
    progress->next_report = terminal ? 1 : 10;
    pthread_mutex_init(&progress->lock, NULL);
    return progress;
}

static void show(at_progress *progress, double elapsed)
{
    static const char full[] = "########################";
    const double share = progress->done < progress->total ? progress->done / progress->total : 1;
    const long left = (long)(elapsed * (1 - share) / share + 0.5);
    const int width = (int)sizeof full - 1;
    if (progress->terminal)
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%, %ld:%02ld left\033[K", progress->title, width,
                (int)(share * width), full, 100 * share, left / 60, left % 60);
    else
        fprintf(stderr, "%s: %.0f%%, %ld:%02ld left\n", progress->title, 100 * share, left / 60,
                left % 60);
    progress->shown = true;
    progress->next_report = progress->terminal ? elapsed + 0.2 : 2 * elapsed;
}

void at_progress_add(at_progress *progress, double amount)
{
    pthread_mutex_lock(&progress->lock);
    progress->done += amount;
    const double elapsed = now() - progress->began;
    if (elapsed >= progress->next_report && progress->done > 0)
        show(progress, elapsed);
    pthread_mutex_unlock(&progress->lock);
}

void at_progress_end(at_progress *progress)
{
    if (progress->terminal && progress->shown)
        fputs("\r\033[K", stderr);
    pthread_mutex_destroy(&progress->lock);
    free(progress);
}
