/* What a user can choose for every launch of a module, in the command's words. */
#ifndef PTXKIT_API_LAUNCH_SETTINGS_H
#define PTXKIT_API_LAUNCH_SETTINGS_H

#include "api/settings.h"
#include "run/run.h"

/* Zero is the default. */
struct launch_settings {
    struct settings common;
    unsigned threads;
    uint64_t schedule;
    struct run_limits limits;
};

/* As settings_apply, and also -jN, --schedule=, --max-steps=, --max-memory= and --max-depth=. */
bool launch_settings_apply(struct launch_settings *settings, const char *option);

/* Appends the options that give these settings, each with a space after it. */
void spell_launch_settings(const struct launch_settings *settings, struct buffer *out);

#endif
