#include "cli/paths.h"

#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

/* As the shell spells it, links and all, since patterns and paths that the user types do. */
static char *working_directory(void)
{
    const char *spelt = getenv("PWD");
    struct stat named, real;
    bool is_true = spelt && spelt[0] == '/' && stat(spelt, &named) == 0 && stat(".", &real) == 0 &&
                   named.st_dev == real.st_dev && named.st_ino == real.st_ino;
    return is_true ? strdup(spelt) : getcwd(NULL, 0);
}

/* "/a/b/" for "./b" in /a, with no "." or "..". */
static char *absolute_path(const char *path)
{
    char *start = path[0] == '/' ? strdup("") : working_directory(), *joined;
    if (!start || asprintf(&joined, "/%s/%s/", start, path) < 0)
        die("the working directory: %s", strerror(errno));
    free(start);
    char *end = joined + 1;
    for (const char *name = end; *name;) {
        size_t length = strcspn(name, "/") + 1;
        if (!strncmp(name, "../", length) && end > joined + 1)
            end = joined + (last_byte(joined, '/', (size_t)(end - joined - 1)) - joined) + 1;
        else if (length > 1 && strncmp(name, "./", length) != 0 &&
                 strncmp(name, "../", length) != 0)
            end = (char *)memmove(end, name, length) + length;
        name += length;
    }
    *end = '\0';
    return joined;
}

char *path_from(const char *directory, const char *path)
{
    char *from = absolute_path(directory), *to = absolute_path(path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    char *way = must_have(calloc(3 * strlen(from) + strlen(to) + 1, 1)), *end = way;
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        end = stpcpy(end, "../");
    end = stpcpy(end, to + shared);
    if (end > way)
        end[-1] = '\0';
    free(from);
    free(to);
    return way;
}

char *own_path(void)
{
#ifdef __APPLE__
    uint32_t size = 0;
    _NSGetExecutablePath(NULL, &size);
    char *path = must_have(malloc(size));
    _NSGetExecutablePath(path, &size);
    return path;
#else
    return must_have(strdup("/proc/self/exe"));
#endif
}

const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *next_name(const char *path)
{
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool first_names_match(const char *pattern, const char *path)
{
    char *wanted = must_have(strndup(pattern, strcspn(pattern, "/")));
    bool is_match = fnmatch(wanted, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0;
    free(wanted);
    return is_match;
}

static bool is_any_depth(const char *pattern)
{
    return !strncmp(pattern, "**", 2) && (!pattern[2] || pattern[2] == '/');
}

/* A pattern that floats may start at any name; one that is open may end before the path does. */
static bool matches(const char *pattern, const char *path, bool floats, bool is_open)
{
    const char *retry_pattern = floats ? pattern : NULL, *retry_path = path;
    for (;;) {
        if (is_any_depth(pattern)) {
            retry_pattern = pattern = next_name(pattern);
            retry_path = path;
        } else if (!*pattern && (!*path || is_open)) {
            return true;
        } else if (*pattern && *path && first_names_match(pattern, path)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (retry_pattern && *retry_path) {
            pattern = retry_pattern;
            path = retry_path = next_name(retry_path);
        } else {
            return false;
        }
    }
}

/* The directories above a path from elsewhere are no part of the project: were they tried,
 * "--exclude build" would pass over all of /home/build/project. */
static bool excludes(const char *pattern, const char *relative)
{
    if (pattern[0] != '/' && strncmp(pattern, "./", 2) != 0 && strncmp(pattern, "../", 3) != 0)
        return matches(pattern, relative, true, strncmp(relative, "../", 3) != 0);
    char *anchored = path_from(".", pattern);
    bool is_match = matches(anchored, relative, false, true);
    free(anchored);
    return is_match;
}

bool is_excluded(const struct options *options, const char *path)
{
    if (!options->exclusion_count)
        return false;
    char *relative = path_from(".", path);
    bool is_match = false;
    for (size_t i = 0; i < options->exclusion_count && !is_match; i++)
        is_match = excludes(options->exclusions[i], relative);
    free(relative);
    return is_match;
}
