#include "cli/run/monitor.h"

static void print(struct launch_listener *listener, const char *text, size_t length)
{
    struct monitor *monitor = (struct monitor *)listener;
    struct job job = {0};
    if (setjmp(job.escape) != 0)
        die("out of memory");
    struct buffer safe = {.job = &job};
    erase_progress(&monitor->progress);
    append_for_stdout(&safe, text, length);
    if (monitor->output == stdout)
        print_output(safe.text, safe.length);
    else
        fwrite(safe.text, 1, safe.length, monitor->output);
    job_release(&job);
}

static void show_progress(struct launch_listener *listener, uint64_t done, uint64_t blocks)
{
    draw_progress(&((struct monitor *)listener)->progress, done, blocks, "blocks");
}

struct monitor new_monitor(FILE *output)
{
    return (struct monitor){{print, show_progress}, output, new_progress(true)};
}
