#include "cli/ptxas/real.h"

#include "cli/replace.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char search_variable[] = "PTXKIT_PTXAS_PATH";

void restore_stdin(struct task *task, const struct source *source)
{
    FILE *copy = tmpfile();
    bool is_restored = copy && write_all(fileno(copy), source->text, source->length) &&
                       lseek(fileno(copy), 0, SEEK_SET) == 0 &&
                       dup2(fileno(copy), STDIN_FILENO) >= 0;
    if (copy)
        fclose(copy);
    if (!is_restored)
        task_fail(task, "cannot keep a copy for ptxas");
}

static bool is_another_program(const char *path)
{
    struct stat other, self;
    if (stat(path, &other) != 0 || !S_ISREG(other.st_mode) || access(path, X_OK) != 0)
        return false;
    return stat("/proc/self/exe", &self) != 0 || self.st_dev != other.st_dev ||
           self.st_ino != other.st_ino;
}

/* The candidate may be a script that calls ptxkit. It is told to search only the directories
 * after its own, so the chain always ends. */
static _Noreturn void become(char *path, const char *later_directories, char **argv)
{
    argv[0] = path;
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    fflush(NULL);
    if (setenv(search_variable, later_directories, 1) == 0)
        execv(path, argv);
    die("cannot run %s: %s", path, strerror(errno));
}

void become_real_ptxas(char **argv)
{
    const char *directories = getenv(search_variable);
    if (!directories)
        directories = getenv("PATH");
    while (directories && *directories) {
        static char path[PATH_MAX];
        int length = (int)strcspn(directories, ":");
        snprintf(path, sizeof path, "%.*s/ptxas", length ? length : 1, length ? directories : ".");
        directories += length + (directories[length] == ':');
        if (is_another_program(path))
            become(path, directories, argv);
    }
}
