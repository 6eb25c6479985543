/* The stand-in libcuda's state. One lock covers all of it, and all work is done by the time that
 * the call which asks for it returns. */
#ifndef PTXKIT_DRIVER_DRIVER_H
#define PTXKIT_DRIVER_DRIVER_H

#include "api/module.h"
#include "driver/abi.h"

enum resource_kind {
    RESOURCE_CONTEXT,
    RESOURCE_ALLOCATION,
    RESOURCE_MODULE,
    RESOURCE_FUNCTION,
    RESOURCE_LINK,
    RESOURCE_STREAM,
    RESOURCE_EVENT,
    RESOURCE_GRAPH,
    RESOURCE_NODE,
    RESOURCE_EXECUTABLE,
};

/* First in everything that a handle stands for. */
struct resource {
    enum resource_kind kind;
    handle self, context;                       /* it ends with its context, if it has one */
    void (*release)(struct resource *resource); /* frees what it holds; or null */
};

enum { LIMIT_COUNT = 7 };

struct context {
    struct resource resource;
    unsigned flags;
    CUresult fault; /* of a kernel: every later call gives it */
    int cache_config;
    size_t limits[LIMIT_COUNT];
};

/* The API has no argument in which to keep this. */
extern struct driver {
    struct launch_settings settings;
    const struct target *gpu;
    struct device *device; /* null until cuInit */
    bool uses_color;
    uint64_t allocated;
} driver;

enum requirement {
    NEEDS_NOTHING,
    NEEDS_INIT,
    NEEDS_ANY_CONTEXT, /* even one in which a kernel has failed */
    NEEDS_CONTEXT,
};

/* Takes the lock until the function returns, and returns at once if the requirement is not met. */
#define ENTER(requirement)                                                                         \
    __attribute__((cleanup(leave_driver))) CUresult entered = enter_driver(requirement);           \
    if (entered)                                                                                   \
    return entered

/* A thread may enter while it is inside. */
CUresult enter_driver(enum requirement requirement);
void leave_driver(const CUresult *entered);

/* Calls the program's code without the lock, after which any resource may be gone. */
void call_host(struct host_call call);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        CUresult failure = (call);                                                                 \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

#define REQUIRE(condition, otherwise)                                                              \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return CUDA_ERROR_##otherwise;                                                         \
    } while (0)

/* Stores a result where the program asked for it. */
#define GIVE(place, value) ((place) ? (*(place) = (value), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE)
#define GIVE_IF_WANTED(place, value) ((place) ? (void)(*(place) = (value)) : (void)0)

/* resource.c. No handle is given twice, so a stale one is always noticed. */

/* `size` zero bytes that start with a struct resource; or null. */
void *new_resource(enum resource_kind kind, size_t size, handle context);
void *find_resource(handle self, enum resource_kind kind); /* or null */
void free_resource(struct resource *resource);
bool free_handle(handle self, enum resource_kind kind); /* false if it is none */
void free_resources_of(handle context);

struct handles {
    handle *items;
    size_t count;
};

bool has_handle(const struct handles *set, handle item);
CUresult add_handle(struct handles *set, handle item); /* unless it is there */
CUresult add_handles(struct handles *set, const struct handles *others);
bool remove_handle(struct handles *set, handle item);
void clear_handles(struct handles *set);

/* As the API lists things: with no `out`, only the count. */
CUresult give_handles(const struct handles *set, handle *out, size_t *count);

/* context.c */
handle current_handle(void);
struct context *current_context(void); /* or null */

/* report.c. Each text is shown once. */

/* Says why a call fails, and gives `result`. */
CUresult explain_failure(CUresult result, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for what makes the whole run fail, whatever the program does about it. */
CUresult fail_run(CUresult result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Shows and clears the module's diagnostics. `log` gets as much of them as fits. */
void show_diagnostics(ptxkit_module *module, char *log, size_t log_size);

#endif
