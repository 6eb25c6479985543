/* A loaded module: what ptxkit_load makes, with the parts that the stand-in driver also needs. No
 * function here lets an abort of the module's job out. */
#ifndef PTXKIT_API_MODULE_H
#define PTXKIT_API_MODULE_H

#include "api/launch_settings.h"
#include "api/result.h"

struct module_text {
    const char *name, *text;
    size_t length;
};

struct ptxkit_module {
    struct job job; /* once it has failed, so does every launch */
    struct launch_settings settings;
    struct device *device;
    bool owns_device;
    struct linked_module *parts; /* whose units hold the diagnostics */
    uint32_t part_count;
    struct program *program; /* null if the job failed, or there are errors */
    pthread_mutex_t lock;    /* ptxkit_launch's */
};

/* Checks and links the texts, which are copied. A null device gives it one of its own. Null when
 * memory runs out. */
ptxkit_module *load_module(struct device *device, const struct launch_settings *settings,
                           const struct module_text *texts, uint32_t count);

/* A null name finds the only kernel. Null if there is none such. */
const struct kernel *find_kernel(const ptxkit_module *module, const char *name);

/* False if the job fails. */
bool measure_static_shared(ptxkit_module *module, const struct kernel *kernel, uint64_t *bytes);

/* The module's settings complete the request. */
struct launch_result launch_in_module(ptxkit_module *module, struct launch_request request);

/* Call it when the units' diagnostics have been shown. */
void clear_diagnostics(ptxkit_module *module);

#endif
