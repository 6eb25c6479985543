#include "cli/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool write_all(int descriptor, const char *text, size_t length)
{
    while (length) {
        ssize_t count = write(descriptor, text, length);
        if (count < 0)
            return false;
        text += count;
        length -= (size_t)count;
    }
    return true;
}

/* Only root can give a file away, so others keep at least the group if they may. */
static bool copy_permissions(int descriptor, const struct stat *old)
{
    bool is_same_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    bool is_same_group = is_same_owner || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t lost = (is_same_owner ? 0 : S_ISUID) | (is_same_group ? 0 : S_ISGID);
    return fchmod(descriptor, old->st_mode & ALLPERMS & ~lost) == 0;
}

static bool write_and_close(int descriptor, const struct stat *old, const char *text, size_t length)
{
    bool is_written = write_all(descriptor, text, length) && copy_permissions(descriptor, old) &&
                      fsync(descriptor) == 0;
    return close(descriptor) == 0 && is_written;
}

void replace_file(struct task *task, const char *text, size_t length)
{
    static const char failure[] = "cannot write it, so it is unchanged";
    char path[PATH_MAX];
    struct stat old;
    if (!realpath(task->path, path) || stat(path, &old) != 0 || access(path, W_OK) != 0)
        task_fail(task, failure);
    if (!S_ISREG(old.st_mode))
        job_abort(task->job, JOB_LIMIT, "%s: it is not a regular file", failure);
    if (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        job_abort(task->job, JOB_LIMIT, "%s: it is read-only", failure);

    /* In the same directory, because only there is renaming atomic. */
    struct buffer name = {.job = task->job};
    buffer_printf(&name, "%.*s/.ptxkit-XXXXXX", (int)(strrchr(path, '/') - path), path);
    char *temporary = buffer_string(&name);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0)
        task_fail(task, "cannot make a temporary file beside it, so it is unchanged");
    if (!write_and_close(descriptor, &old, text, length) || rename(temporary, path) != 0) {
        int error = errno;
        unlink(temporary);
        errno = error;
        task_fail(task, failure);
    }
}
