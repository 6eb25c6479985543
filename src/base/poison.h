/* Tells AddressSanitizer which parts of a block are in use. In other builds it costs nothing. */
#ifndef PTXKIT_BASE_POISON_H
#define PTXKIT_BASE_POISON_H

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

#if defined(HAS_ADDRESS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define POISON(memory, size) __asan_poison_memory_region(memory, size)
#define UNPOISON(memory, size) __asan_unpoison_memory_region(memory, size)
enum { RED_ZONE = 16 };
#else
#define POISON(memory, size) ((void)0)
#define UNPOISON(memory, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

#endif
