/* What a user can choose, in the same words for the command, the library and the tests. */
#ifndef PTXKIT_API_SETTINGS_H
#define PTXKIT_API_SETTINGS_H

#include "emit/normalize.h"

/* Zero is the default. */
struct settings {
    struct rule_settings rules;
    struct check_options checking;
    struct normalize_options normalizing;
    char complaint[200]; /* why the last change was refused */
};

/* Each gives false, with a complaint, and changes nothing if the value is wrong. */
bool settings_set_warning(struct settings *settings, const char *name); /* what follows -W */
bool settings_set_arch(struct settings *settings, const char *names);   /* with commas between */
bool settings_set_cuda(struct settings *settings, const char *name);
bool settings_set_dialect(struct settings *settings, const char *name);
bool settings_set_language(struct settings *settings, const char *name);
bool settings_set_max_shown(struct settings *settings, const char *count);

/* One whole option, such as "-Wall" or "--arch=sm_80". */
bool settings_apply(struct settings *settings, const char *option);

#endif
