#include "run/steps/behaviours.h"

struct behaviour behaviour_of(const struct decoded *decoded)
{
    static struct behaviour (*const families[])(const struct decoded *decoded) = {
#define X(family) family##_behaviour,
        BEHAVIOUR_LIST(X)
#undef X
    };
    struct behaviour behaviour = {0};
    if (is_lane_action(decoded->action))
        return behaviour;
    for (size_t i = 0; i < COUNT_OF(families) && !behaviour.perform; i++)
        behaviour = families[i](decoded);
    return behaviour;
}
