#include "isa/meaning.h"

#define X(name) #name,

const char *action_name(enum action action)
{
    static const char names[ACTION_COUNT][24] = {
        "unsupported", LANE_ACTION_LIST(X) WARP_ACTION_LIST(X) MACHINE_ACTION_LIST(X)};
    return names[action];
}

const char *role_name(enum role role)
{
    static const char names[ROLE_COUNT][24] = {"", ROLE_LIST(X)};
    return names[role];
}
