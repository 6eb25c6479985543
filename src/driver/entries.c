#include "driver/entries.h"

#include "driver/driver.h"

/* A definition in another file takes the place of each of these. */
#define UNSUPPORTED(symbol)                                                                        \
    EXPORTED CUresult symbol(void) __attribute__((weak));                                          \
    CUresult symbol(void)                                                                          \
    {                                                                                              \
        return refuse_entry(#symbol);                                                              \
    }

static CUresult refuse_entry(const char *name)
{
    ENTER(NEEDS_NOTHING);
    return explain_failure(CUDA_ERROR_NOT_SUPPORTED, "the stand-in driver does not support %s",
                           name);
}

#define ENTRY(name, suffix, since) UNSUPPORTED(name##suffix)
#define STREAM_ENTRY(name, suffix, since, twin)                                                    \
    UNSUPPORTED(name##suffix) UNSUPPORTED(name##suffix##twin)
#include "driver/entries.def"
#undef ENTRY
#undef STREAM_ENTRY

/* All streams behave alike, so one function serves for both kinds of default stream. */
const struct entry driver_entries[] = {
#define ENTRY(name, suffix, since) {#name, since, name##suffix},
#define STREAM_ENTRY(name, suffix, since, twin) ENTRY(name, suffix, since)
#include "driver/entries.def"
    {NULL, 0, NULL},
};
