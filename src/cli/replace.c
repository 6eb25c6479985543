#include "cli/replace.h"

#include "cli/paths.h"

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
    return fchmod(descriptor, old->st_mode & 07777 & ~lost) == 0;
}

static bool write_and_close(int descriptor, const struct stat *old, const char *text, size_t length)
{
    bool is_written = write_all(descriptor, text, length) && copy_permissions(descriptor, old) &&
                      fsync(descriptor) == 0;
    return close(descriptor) == 0 && is_written;
}

/* The temporary file is in the same directory, because only there is renaming atomic. */
static void rename_into_place(struct task *task, const char *path, const struct stat *old,
                              const char *text, size_t length)
{
    struct buffer name = {.job = task->job};
    buffer_printf(&name, "%.*s.ptxkit-XXXXXX", (int)(file_name_of(path) - path), path);
    char *temporary = buffer_string(&name);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0)
        task_fail(task, "not written: cannot make a file in its directory");
    if (!write_and_close(descriptor, old, text, length) || rename(temporary, path) != 0) {
        int error = errno;
        unlink(temporary);
        errno = error;
        task_fail(task, "not written");
    }
}

void replace_file(struct task *task, const char *text, size_t length)
{
    char path[PATH_MAX];
    struct stat old;
    if (!realpath(task->path, path) || stat(path, &old) != 0)
        task_fail(task, "not written");
    if (!S_ISREG(old.st_mode))
        job_abort(task->job, JOB_LIMIT, "not written: it is not a regular file");
    if (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        job_abort(task->job, JOB_LIMIT, "not written: it is read-only");
    if (access(path, W_OK) != 0)
        task_fail(task, "not written");
    rename_into_place(task, path, &old, text, length);
}

static void write_device(struct task *task, const char *text, size_t length)
{
    int descriptor = open(task->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        task_fail(task, "not written");
    bool is_written = write_all(descriptor, text, length);
    if (close(descriptor) != 0 || !is_written)
        task_fail(task, "not written");
}

void write_file(struct task *task, const char *text, size_t length)
{
    struct stat about;
    if (stat(task->path, &about) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        about = (struct stat){.st_mode = 0666 & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
        rename_into_place(task, task->path, &about, text, length);
    } else if (S_ISREG(about.st_mode)) {
        replace_file(task, text, length);
    } else {
        write_device(task, text, length);
    }
}
