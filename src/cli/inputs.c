#include "cli/inputs.h"

#include "cli/paths.h"

#include <dirent.h>
#include <errno.h>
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
        inputs->paths = must_have(realloc(inputs->paths, inputs->capacity * sizeof(char *)));
    }
    inputs->paths[inputs->count++] = must_have(strdup(path));
}

static void fail(struct inputs *inputs, const char *path, int error)
{
    complain("%s: %s", path, strerror(error));
    inputs->status = STATUS_TROUBLE;
}

struct search {
    struct inputs *inputs;
    const struct options *options;
    const struct input_kind *kind;
};

static char *path_in(const char *directory, const char *name)
{
    char *path;
    bool has_slash = directory[strlen(directory) - 1] == '/';
    int length = asprintf(&path, "%s%s%s", directory, has_slash ? "" : "/", name);
    return must_have(length < 0 ? NULL : path);
}

/* A link to a file counts, and so does a broken one, to be reported. A pipe would hang. */
static bool is_file(const char *path)
{
    struct stat target;
    return stat(path, &target) != 0 || S_ISREG(target.st_mode);
}

static bool holds(const char *directory, const char *name)
{
    char *path = path_in(directory, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

/* Python's and conda's hold other people's code. */
static bool is_virtual_environment(const char *directory)
{
    return holds(directory, "pyvenv.cfg") || holds(directory, "conda-meta") ||
           !strcmp(file_name_of(directory), "site-packages");
}

static void search_directory(const struct search *search, const char *directory);

static void search_entry(const struct search *search, const char *path)
{
    struct stat about;
    int error = lstat(path, &about) == 0 ? 0 : errno;
    bool is_directory = !error && S_ISDIR(about.st_mode);
    if (is_directory && is_virtual_environment(path))
        return;
    if (is_excluded(search->options, path))
        search->inputs->has_excluded = true;
    else if (error)
        fail(search->inputs, path, error);
    else if (is_directory)
        search_directory(search, path);
    else if (is_wanted(search->kind, search->options, file_name_of(path)) && is_file(path))
        add_path(search->inputs, path);
}

/* Hidden names are version control's and editors' own files. */
static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void search_directory(const struct search *search, const char *directory)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_visible, by_name);
    if (count < 0)
        fail(search->inputs, directory, errno);
    for (int i = 0; i < count; i++) {
        char *path = path_in(directory, entries[i]->d_name);
        search_entry(search, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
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
            search_directory(&(struct search){&inputs, options, kind}, operand);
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
