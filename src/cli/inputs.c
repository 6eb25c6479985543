#include "cli/inputs.h"

#include "cli/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const struct input_kind ptx_files = {false, "*.ptx"};
const struct input_kind checked_files = {true, "PTX, C++, Python, Rust or LLVM IR"};

/* -x for a host language also takes the files whose names say nothing, as it does no harm there. */
static bool is_wanted(const struct input_kind *kind, const struct options *options,
                      const char *name)
{
    enum language own = language_of_path(name), chosen = options->settings.checking.language;
    if (!kind->takes_hosts || chosen == LANGUAGE_PTX)
        return own == LANGUAGE_PTX;
    return chosen ? !own || own == chosen : own != LANGUAGE_UNKNOWN;
}

static void add_path(struct inputs *inputs, const char *path)
{
    if (inputs->count == inputs->capacity) {
        inputs->capacity = 2 * inputs->capacity + 16;
        inputs->paths = must_have(reallocarray(inputs->paths, inputs->capacity, sizeof(char *)));
    }
    inputs->paths[inputs->count++] = must_have(strdup(path));
}

static void fail(struct inputs *inputs, const char *path, int error)
{
    complain("%s: %s", path, strerror(error));
    inputs->status = STATUS_TROUBLE;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A link to a file counts, and so does a broken one, to be reported. A pipe would hang. */
static bool is_file(const FTSENT *entry)
{
    struct stat target;
    if (entry->fts_info == FTS_SL)
        return stat(entry->fts_path, &target) != 0 || S_ISREG(target.st_mode);
    return entry->fts_info == FTS_F;
}

/* Python's and conda's hold other people's code. */
static bool is_virtual_environment(const FTSENT *entry)
{
    int directory = entry->fts_info == FTS_D ? open(entry->fts_path, O_PATH | O_CLOEXEC) : -1;
    if (directory < 0)
        return false;
    bool is_one = faccessat(directory, "pyvenv.cfg", F_OK, 0) == 0 ||
                  faccessat(directory, "conda-meta", F_OK, 0) == 0;
    close(directory);
    return is_one || !strcmp(entry->fts_name, "site-packages");
}

/* Hidden names are version control's and editors' own files. */
static void search(struct inputs *inputs, char *directory, const struct options *options,
                   const struct input_kind *kind)
{
    char *roots[] = {directory, NULL};
    FTS *tree = must_have(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_level > 0 && (entry->fts_name[0] == '.' || is_virtual_environment(entry)))
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_DP && is_excluded(options, entry->fts_path))
            inputs->has_excluded = fts_set(tree, entry, FTS_SKIP) == 0;
        else if (entry->fts_errno)
            fail(inputs, entry->fts_path, entry->fts_errno);
        else if (is_wanted(kind, options, entry->fts_name) && is_file(entry))
            add_path(inputs, entry->fts_path);
    }
    if (errno)
        fail(inputs, directory, errno);
    fts_close(tree);
}

struct inputs find_inputs(const struct options *options, const struct input_kind *kind)
{
    struct inputs inputs = {0};
    if (!options->operand_count) {
        if (isatty(STDIN_FILENO))
            usage_error("no input: name a file or a directory, or '-' for standard input");
        add_path(&inputs, "-");
    }
    bool has_stdin = false;
    for (size_t i = 0; i < options->operand_count; i++) {
        char *operand = options->operands[i];
        bool is_stdin = !strcmp(operand, "-");
        if (is_stdin && has_stdin)
            usage_error("standard input can be read only once");
        has_stdin |= is_stdin;
        if (!is_stdin && is_excluded(options, operand))
            continue;

        struct stat about;
        size_t before = inputs.count;
        inputs.has_excluded = false;
        if (!is_stdin && stat(operand, &about) == 0 && S_ISDIR(about.st_mode))
            search(&inputs, operand, options, kind);
        else
            add_path(&inputs, operand);
        if (inputs.count == before && !inputs.has_excluded) {
            complain("%s: no %s file in this directory", operand, kind->description);
            inputs.status = STATUS_TROUBLE;
        }
    }
    return inputs;
}

void free_inputs(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->paths[i]);
    free(inputs->paths);
}
