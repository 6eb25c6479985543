#include "driver/driver.h"

#include "driver/channel.h"

#include <stdio.h>
#include <stdlib.h>

struct driver driver;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned depth;

CUresult enter_driver(enum requirement requirement)
{
    if (!depth++)
        pthread_mutex_lock(&lock);
    REQUIRE(requirement < NEEDS_INIT || driver.device, NOT_INITIALIZED);
    if (requirement < NEEDS_ANY_CONTEXT)
        return CUDA_SUCCESS;
    REQUIRE(current_handle(), INVALID_CONTEXT);
    const struct context *context = current_context();
    REQUIRE(context, CONTEXT_IS_DESTROYED);
    return requirement == NEEDS_CONTEXT ? context->fault : CUDA_SUCCESS;
}

void leave_driver(const CUresult *entered)
{
    (void)entered;
    if (!--depth)
        pthread_mutex_unlock(&lock);
}

void call_host(struct host_call call)
{
    unsigned held = depth;
    depth = 0;
    pthread_mutex_unlock(&lock);
    call.function(call.data);
    pthread_mutex_lock(&lock);
    depth = held;
}

static CUresult read_options(const char *words)
{
    while (*(words += strspn(words, " "))) {
        char option[100];
        size_t length = strcspn(words, " ");
        snprintf(option, sizeof option, "%.*s", (int)length, words);
        words += length;
        if (!strcmp(option, COLOR_OPTION))
            driver.uses_color = true;
        else if (!launch_settings_apply(&driver.settings, option))
            return fail_run(CUDA_ERROR_INVALID_VALUE, OPTIONS_VARIABLE ": %s",
                            driver.settings.common.complaint);
    }
    return CUDA_SUCCESS;
}

/* A GPU that is named has all of its features, as sm_90 has those of sm_90a. */
static void choose_gpu(struct check_options *checking)
{
    driver.gpu = checking->arch ? checking->arch : target_find("sm_90", strlen("sm_90"));
    for (size_t i = 0; checking->arch && i < TARGET_COUNT; i++)
        if (targets[i].number == driver.gpu->number && targets[i].suffix == 'a')
            checking->arch = &targets[i];
}

API(cuInit, unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    REQUIRE(!flags, INVALID_VALUE);
    if (driver.device)
        return CUDA_SUCCESS;
    const char *options = getenv(OPTIONS_VARIABLE);
    TRY(read_options(options ? options : ""));
    choose_gpu(&driver.settings.common.checking);
    driver.device = device_new();
    return driver.device ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

API(cuDriverGetVersion, int *version)
{
    return GIVE(version, DRIVER_VERSION);
}
