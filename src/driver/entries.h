/* Every function of the API, supported or not. */
#ifndef PTXKIT_DRIVER_ENTRIES_H
#define PTXKIT_DRIVER_ENTRIES_H

#include "driver/abi.h"

struct entry {
    const char *name;
    int since;
    CUresult (*function)(void); /* whatever it really takes */
};

/* In the order of entries.def, and then one with no name. */
extern const struct entry driver_entries[];

#endif
