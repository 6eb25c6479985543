/* One file on its way through ptxkit. */
#ifndef PTXKIT_BASE_UNIT_H
#define PTXKIT_BASE_UNIT_H

#include "base/diagnostic.h"
#include "base/names.h"
#include "base/origin.h"

struct unit {
    struct job *job;
    struct arena arena; /* lasts as long as the job */
    struct source source;
    struct names names;
    struct diagnostics diagnostics;
    struct origins origins;
};

/* The source starts empty. The path and the settings must outlive the unit. */
struct unit *unit_new(struct job *job, const char *path, const struct rule_settings *settings);

/* Gives up on the file because of a limit, naming the line. */
_Noreturn void unit_refuse(struct unit *unit, uint32_t offset, const char *what, long limit);

#endif
