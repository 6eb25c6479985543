#include "testsuite/flags.h"

static bool apply_line(struct unit *unit, struct settings *settings, char *line)
{
    static const char blanks[] = " \t\r";
    char *rest;
    for (const char *next = strtok_r(line, blanks, &rest); next;) {
        const char *flag = next;
        next = strtok_r(NULL, blanks, &rest);
        if (next && next[0] != '-') {
            flag = arena_printf(&unit->arena, "%s=%s", flag, next);
            next = strtok_r(NULL, blanks, &rest);
        }
        if (!settings_apply(settings, flag))
            return false;
    }
    return true;
}

bool apply_flag_comments(struct unit *unit, struct settings *settings)
{
    static const char mark[] = "// flags:";
    for (const char *at = unit->source.text; (at = strstr(at, mark));) {
        at += strlen(mark);
        if (!apply_line(unit, settings, arena_string(&unit->arena, at, strcspn(at, "\n"))))
            return false;
    }
    return true;
}
