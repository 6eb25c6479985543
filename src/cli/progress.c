#include "cli/progress.h"

#include <time.h>

enum { FIRST_PROGRESS_MS = 500, NEXT_PROGRESS_MS = 100 };

static long long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void erase_progress(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}

void draw_progress(struct progress *progress, size_t done, size_t count, const char *things)
{
    if (!progress->is_wanted || milliseconds() < progress->due)
        return;
    fprintf(stderr, "\r%zu of %zu %s\033[K", done, count, things);
    fflush(stderr);
    progress->is_drawn = true;
    progress->due = milliseconds() + NEXT_PROGRESS_MS;
}

struct progress new_progress(bool is_wanted)
{
    return (struct progress){is_wanted && is_interactive(stderr), false,
                             milliseconds() + FIRST_PROGRESS_MS};
}
