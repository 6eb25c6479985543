#include "run/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

uint8_t *zero_bytes(uint64_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    if (size < HUGE_PAGE)
        return calloc(1, (size_t)size + 1);
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(bytes, size, MADV_HUGEPAGE); /* else page faults cost more than a simple kernel */
#endif
    return bytes;
}

void release_bytes(uint8_t *bytes, uint64_t size)
{
    if (size < HUGE_PAGE)
        free(bytes);
    else if (bytes)
        munmap(bytes, size);
}
