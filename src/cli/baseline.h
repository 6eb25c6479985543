/* A file of the findings that a project has accepted for now. docs/adoption.md has its format. */
#ifndef PTXKIT_CLI_BASELINE_H
#define PTXKIT_CLI_BASELINE_H

#include "cli/formats/format.h"

struct baseline {
    const char *path;
    char *directory; /* that the entries' paths start from */
    json_t *known;   /* for each file, an object whose keys are fingerprints */
};

/* Both exit if the file is not a baseline. One to be written may also be absent or empty. */
struct baseline open_baseline(const char *path);
struct baseline start_baseline(const char *path);
void close_baseline(struct baseline *baseline);

/* Both need every diagnostic of the unit, with no cap. */

/* Takes out the known ones, and then applies the cap of the task's options to the rest. */
void apply_baseline(const struct baseline *baseline, struct task *task, struct unit *unit);
/* Makes the task's records. */
void add_to_baseline(const struct baseline *baseline, struct task *task, struct unit *unit);

enum status write_baseline(const struct baseline *baseline, json_t *records);

#endif
