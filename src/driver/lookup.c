/* Finding functions and results by name and number. */
#include "driver/driver.h"
#include "driver/entries.h"

enum query_result { QUERY_FOUND, QUERY_NO_SUCH_NAME, QUERY_VERSION_TOO_OLD };
enum { PER_THREAD_STREAM_FLAG = 2, UUID_BYTES = 16 };

API(cuGetProcAddress_v2, const char *name, CUresult (**function)(void), int version, uint64_t flags,
    enum query_result *status)
{
    REQUIRE(name && function && version <= DRIVER_VERSION && flags <= PER_THREAD_STREAM_FLAG,
            INVALID_VALUE);
    bool is_known = false;
    *function = NULL;
    for (const struct entry *entry = driver_entries; entry->name; entry++) {
        if (strcmp(entry->name, name) != 0)
            continue;
        is_known = true;
        if (entry->since <= version)
            *function = entry->function;
    }
    GIVE_IF_WANTED(status, *function  ? QUERY_FOUND
                           : is_known ? QUERY_VERSION_TOO_OLD
                                      : QUERY_NO_SUCH_NAME);
    return CUDA_SUCCESS;
}

API(cuGetProcAddress, const char *name, CUresult (**function)(void), int version, uint64_t flags)
{
    TRY(cuGetProcAddress_v2(name, function, version, flags, NULL));
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

/* NVRTC asks for a table too, and does well without one. */
API(cuGetExportTable, const void **table, const uint8_t *uuid)
{
    static const uint8_t runtime_table[UUID_BYTES] = {0x6b, 0xd5, 0xfb, 0x6c, 0x5b, 0xf4,
                                                      0xe7, 0x4a, 0x89, 0x87, 0xd9, 0x39,
                                                      0x12, 0xfd, 0x9d, 0xf9};
    ENTER(NEEDS_NOTHING);
    GIVE_IF_WANTED(table, NULL);
    if (!uuid || memcmp(uuid, runtime_table, UUID_BYTES) != 0)
        return CUDA_ERROR_NOT_SUPPORTED;
    return fail_run(
        CUDA_ERROR_NOT_SUPPORTED,
        "this program uses the CUDA runtime library (libcudart), which needs undocumented "
        "parts of NVIDIA's driver and cannot work here; use the driver API, or run its PTX "
        "with 'ptxkit run FILE'");
}

static const struct {
    CUresult result;
    const char *name, *text;
} results[] = {
#define RESULT(name, number, text) {name, #name, text},
#include "driver/results.def"
#undef RESULT
};

static CUresult describe_result(CUresult result, bool wants_name, const char **out)
{
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (results[i].result == result)
            return GIVE(out, wants_name ? results[i].name : results[i].text);
    GIVE_IF_WANTED(out, NULL);
    return CUDA_ERROR_INVALID_VALUE;
}

API(cuGetErrorName, CUresult result, const char **name)
{
    return describe_result(result, true, name);
}

API(cuGetErrorString, CUresult result, const char **text)
{
    return describe_result(result, false, text);
}
