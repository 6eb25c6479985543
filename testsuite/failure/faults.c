/* Preloaded into the command by scripts/faults.sh. FAULT names what goes wrong:
 *
 *     a number    that allocation fails, and the file "reached" is made
 *     kill        the process is killed halfway through writing a file
 *     full        the disk fills at the same point */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const char *fault(void)
{
    const char *name = getenv("FAULT");
    return name ? name : "";
}

static bool must_fail(void)
{
    static long allocations;
    if (++allocations != strtol(fault(), NULL, 10))
        return false;
    close(creat("reached", 0600));
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
void *malloc(size_t size)
{
    return must_fail() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : __libc_realloc(memory, size);
}

ssize_t write(int descriptor, const void *data, size_t size)
{
    static bool has_written;
    bool kills = !strcmp(fault(), "kill");
    if (descriptor <= STDERR_FILENO || (!kills && strcmp(fault(), "full") != 0))
        return syscall(SYS_write, descriptor, data, size);
    if (!has_written) {
        has_written = true;
        return syscall(SYS_write, descriptor, data, size / 2);
    }
    if (kills)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
