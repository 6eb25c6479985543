/* Zeroed memory that no job owns, in huge pages where it is large. */
#ifndef PTXKIT_RUN_PAGES_H
#define PTXKIT_RUN_PAGES_H

#include <stdint.h>

enum { HUGE_PAGE = 2 << 20 };

/* Null when memory runs out. */
uint8_t *zero_bytes(uint64_t size);
void release_bytes(uint8_t *bytes, uint64_t size);

#endif
