#include "cli/ptxas/real.h"

#include "cli/paths.h"
#include "cli/replace.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char search_variable[] = "PTXKIT_PTXAS_PATH";

/* A descriptor that is left open for the next program, or -1. */
static int copy_of(const struct source *source)
{
    FILE *copy = tmpfile();
    if (!copy)
        return -1;
    bool is_written = write_all(fileno(copy), source->text, source->length) &&
                      lseek(fileno(copy), 0, SEEK_SET) == 0;
    int descriptor = is_written ? dup(fileno(copy)) : -1;
    fclose(copy);
    return descriptor;
}

void keep_for_real_ptxas(struct task *task, struct ptxas_input *input, const struct source *source)
{
    struct stat about;
    bool is_stdin = !strcmp(input->text, "-") || !strcmp(input->text, "/dev/stdin");
    if (input->is_module || (!is_stdin && stat(input->text, &about) == 0 && S_ISREG(about.st_mode)))
        return;
    int copy = copy_of(source);
    if (copy < 0 ||
        (is_stdin ? dup2(copy, STDIN_FILENO) : asprintf(input->word, "/dev/fd/%d", copy)) < 0)
        task_fail(task, "cannot keep a copy for ptxas");
}

static bool is_another_program(const char *path)
{
    struct stat other, self;
    if (stat(path, &other) != 0 || !S_ISREG(other.st_mode) || access(path, X_OK) != 0)
        return false;
    char *own = own_path();
    bool is_known = stat(own, &self) == 0;
    free(own);
    return !is_known || self.st_dev != other.st_dev || self.st_ino != other.st_ino;
}

bool find_real_ptxas(struct real_ptxas *real)
{
    const char *directories = getenv(search_variable);
    if (!directories)
        directories = getenv("PATH");
    while (directories && *directories) {
        int length = (int)strcspn(directories, ":");
        snprintf(real->path, sizeof real->path, "%.*s/ptxas", length ? length : 1,
                 length ? directories : ".");
        directories += length + (directories[length] == ':');
        real->later_directories = directories;
        if (is_another_program(real->path))
            return true;
    }
    return false;
}

/* It may be a script that calls ptxkit. It is told to search only the directories after its own,
 * so the chain always ends. */
void become_real_ptxas(struct real_ptxas *real, int argc, char **argv, bool may_write)
{
    static char option[] = "-o", nowhere[] = "/dev/null";
    char **words = must_have(calloc((size_t)argc + 3, sizeof *words));
    memcpy(words, argv, (size_t)argc * sizeof *words);
    words[0] = real->path;
    if (!may_write) {
        words[argc] = option;
        words[argc + 1] = nowhere;
    }
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    fflush(NULL);
    if (setenv(search_variable, real->later_directories, 1) == 0)
        execv(real->path, words);
    free(words);
    die("cannot run %s: %s", real->path, strerror(errno));
}
