/* `ptxkit run -- PROGRAM`: starts it with the stand-in driver first on its library path. */
#include "api/launch_settings.h"
#include "cli/paths.h"
#include "cli/run/directories.h"
#include "cli/run/relay.h"
#include "cli/run/request.h"
#include "driver/channel.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#define DRIVER_FILE "libcuda.1.dylib"
#define SEARCH_VARIABLE "DYLD_LIBRARY_PATH"
#else
#define DRIVER_FILE "libcuda.so.1"
#define SEARCH_VARIABLE "LD_LIBRARY_PATH"
#endif

extern char **environ; /* NOLINT(readability-redundant-declaration): not every unistd.h has it */

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static volatile pid_t child;

/* The caller frees it. */
static char *own_directory(void)
{
    char *link = own_path(), *path = realpath(link, NULL);
    free(link);
    if (path)
        *strrchr(path, '/') = '\0';
    return path;
}

static bool holds_driver(struct buffer *path, const char *parent, const char *directory)
{
    path->length = 0;
    buffer_printf(path, "%s%s/" DRIVER_FILE, parent, directory);
    bool is_there = access(buffer_string(path), R_OK) == 0;
    path->length -= strlen("/" DRIVER_FILE);
    return is_there;
}

/* In the build directory, in an installed tree that may have moved, or where it was installed. */
static void find_driver(struct buffer *path)
{
    char *own = own_directory();
    bool is_found = (own && (holds_driver(path, own, "/src/driver/.libs") ||
                             holds_driver(path, own, "/../libexec/ptxkit/driver"))) ||
                    holds_driver(path, DRIVER_DIRECTORY, "");
    free(own);
    if (!is_found)
        die("the stand-in driver is missing from " DRIVER_DIRECTORY
            "; it is built unless shared libraries are disabled");
    if (strpbrk(buffer_string(path), ":;"))
        die("%s cannot go on the library path: it holds ':' or ';'", path->text);
}

static void export_variable(const char *name, const char *value)
{
    if (setenv(name, value, true) != 0)
        die("out of memory");
}

static void prepare_environment(const struct run_request *request)
{
    struct job job = {0};
    if (setjmp(job.escape) != 0)
        die("out of memory");
    struct buffer path = {.job = &job}, options = {.job = &job};
    const char *others = getenv(SEARCH_VARIABLE);
    find_driver(&path);
    if (others && *others)
        buffer_printf(&path, ":%s", others);
    export_variable(SEARCH_VARIABLE, buffer_string(&path));

    struct launch_settings settings = {request->shared.settings, job_count(&request->shared),
                                       request->launch.schedule, request->launch.limits};
    spell_launch_settings(&settings, &options);
    if (wants_color(request->shared.color, stderr))
        buffer_puts(&options, COLOR_OPTION);
    export_variable(OPTIONS_VARIABLE, buffer_string(&options));
    job_release(&job);
}

/* What a terminal sends has reached the program too. */
static void pass_signal(int number, siginfo_t *about, void *unused)
{
    (void)unused;
    if (child > 0 && (about->si_pid || number == SIGHUP))
        kill(child, number);
}

/* They are left blocked, until there is a program to take them. Gives the mask from before. */
static sigset_t pass_signals_on(void)
{
    sigset_t passed, before;
    sigemptyset(&passed);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&passed, passed_signals[i]);
    pthread_sigmask(SIG_BLOCK, &passed, &before);
    struct sigaction passing = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART},
                     old;
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        if (sigaction(passed_signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(passed_signals[i], &passing, NULL);
    return before;
}

/* Gives 0 or an error number. The command ignores some signals that a program expects to end it. */
static int start_program(char **words, const sigset_t *mask)
{
    posix_spawnattr_t attributes;
    sigset_t defaults;
    pid_t started;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawnp(&started, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    child = error ? 0 : started;
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    return error;
}

static int end_by_signal(int number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* the program's core is the one to keep */
    signal(number, SIG_DFL);
    raise(number);
    return 128 + number;
}

int run_program(const struct run_request *request)
{
    char **words = request->shared.operands;
    struct relay relay;
    prepare_environment(request);
    signal(SIGCHLD, SIG_DFL);
    sigset_t mask = pass_signals_on();
    start_relay(&relay);
    export_variable(SOCKET_VARIABLE, relay.address.sun_path);
    int error = start_program(words, &mask), status = 0;
    if (!error && waitpid(child, &status, 0) < 0)
        error = errno;
    child = 0;
    bool has_errors = stop_relay(&relay);
    if (error)
        die("cannot run '%s': %s", words[0], strerror(error));
    if (WIFSIGNALED(status))
        return end_by_signal(WTERMSIG(status));
    return WEXITSTATUS(status) ? WEXITSTATUS(status) : has_errors ? STATUS_FINDINGS : STATUS_OK;
}
