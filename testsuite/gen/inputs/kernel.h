/* The kernels here are compiled twice, for the host and through ptxkit, and must write the same
 * bytes. Each takes 1 KiB of input, 1 KiB of zeroed output and a number below 64. */
#ifndef PTXKIT_TESTSUITE_KERNEL_H
#define PTXKIT_TESTSUITE_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __NVPTX__
#define ENTRY __attribute__((nvptx_kernel))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define CONSTANT static const __attribute__((address_space(4)))
#else
#define ENTRY
#define SHARED static
#define CONSTANT static const
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are types */
#define KERNEL(name, In, Out) ENTRY void name(const In *restrict in, Out *out, int n)
#define CALLED __attribute__((noinline))
#define VECTOR_OF(type, count) type __attribute__((vector_size(sizeof(type) * (count))))

#endif
