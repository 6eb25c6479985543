#include "isa/release.h"

#include "base/buffer.h"

/* clang-format off */
const struct release releases[RELEASE_COUNT] = {
    {"11.0", 110, 70, 35, 445},
    {"11.1", 111, 71, 35, 455},
    {"11.2", 112, 72, 35, 460},
    {"11.3", 113, 73, 35, 465},
    {"11.4", 114, 74, 35, 470},
    {"11.5", 115, 75, 35, 495},
    {"11.6", 116, 76, 35, 510},
    {"11.7", 117, 77, 35, 515},
    {"11.8", 118, 78, 35, 520},
    {"12.0", 120, 80, 50, 525},
    {"12.1", 121, 81, 50, 530},
    {"12.2", 122, 82, 50, 535},
    {"12.3", 123, 83, 50, 545},
    {"12.4", 124, 84, 50, 550},
    {"12.5", 125, 85, 50, 555},
    {"12.6", 126, 85, 50, 560},
    {"12.8", 128, 87, 50, 570},
    {"12.9", 129, 88, 50, 575},
    {"13.0", 130, 90, 75, 580},
    {"13.1", 131, 91, 75, 590},
    {"13.2", 132, 92, 75, 595},
    {"13.3", 133, 93, 75, 610},
    {"13.4", 134, 94, 75, 615},
};
/* clang-format on */

const struct release *release_find(const char *name)
{
    for (size_t i = 0; i < RELEASE_COUNT; i++)
        if (!strcmp(releases[i].name, name))
            return &releases[i];
    return NULL;
}

uint32_t releases_between(unsigned first, unsigned last)
{
    uint32_t set = 0;
    for (size_t i = 0; i < RELEASE_COUNT; i++)
        if (releases[i].number >= first && releases[i].number <= last)
            set |= release_bit(&releases[i]);
    return set;
}

const struct release *first_release_with(unsigned version)
{
    for (size_t i = 0; i < RELEASE_COUNT; i++)
        if (releases[i].version >= version)
            return &releases[i];
    return NULL;
}

/* sm_82 was never a GPU, and ISA 9.0 renamed sm_101. */
bool release_has_gpu(const struct release *release, const struct target *gpu)
{
    return gpu->number >= release->oldest_gpu && gpu->version <= release->version &&
           gpu->number != 82 && (gpu->number != 101 || release->version < 90);
}

uint32_t releases_with_gpu(const struct target *gpu)
{
    uint32_t set = 0;
    for (size_t i = 0; i < RELEASE_COUNT; i++)
        if (release_has_gpu(&releases[i], gpu))
            set |= release_bit(&releases[i]);
    return set;
}

void describe_releases(uint32_t set, struct buffer *out)
{
    const char *separator = "CUDA ";
    for (size_t first = 0, last; first < RELEASE_COUNT; first = last + 1) {
        last = first;
        if (!(set >> first & 1))
            continue;
        while (last + 1 < RELEASE_COUNT && set >> (last + 1) & 1)
            last++;
        buffer_printf(out, "%s%s", separator, releases[first].name);
        if (last + 1 == RELEASE_COUNT)
            buffer_puts(out, " or newer");
        else if (last > first)
            buffer_printf(out, " to %s", releases[last].name);
        separator = ", or ";
    }
    if (*separator != ',')
        buffer_puts(out, "no CUDA release that ptxkit knows");
}
