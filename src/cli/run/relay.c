#include "cli/run/relay.h"

#include "cli/console.h"
#include "driver/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define DIRECTORY_PATTERN "/ptxkit-XXXXXX"
#define SOCKET_NAME "/reports"

/* False once the relay is told to stop. */
static bool wait_for(const struct relay *relay, int descriptor)
{
    struct pollfd waits[] = {{descriptor, POLLIN, 0}, {relay->stopper[0], POLLIN, 0}};
    while (poll(waits, COUNT_OF(waits), -1) < 0)
        if (errno != EINTR)
            return false;
    return waits[0].revents;
}

static void take_report(struct relay *relay, int connection)
{
    enum { CHUNK = 4096 };
    struct buffer report = {.job = &relay->job};
    struct report_header header;
    for (ssize_t size; wait_for(relay, connection) &&
                       (size = read(connection, buffer_reserve(&report, CHUNK), CHUNK)) > 0;)
        report.length += (size_t)size;
    if (report.length >= sizeof header) {
        memcpy(&header, report.text, sizeof header);
        relay->has_errors |= header.is_error;
        if (!(*map_slot(&relay->printed, header.key))++)
            fwrite(report.text + sizeof header, 1, report.length - sizeof header, stderr);
    }
    job_free(&relay->job, report.text);
}

static void *serve(void *argument)
{
    struct relay *relay = argument;
    if (setjmp(relay->job.escape) != 0)
        die("out of memory");
    while (wait_for(relay, relay->listener)) {
        int connection = accept(relay->listener, NULL, NULL);
        if (connection >= 0) {
            take_report(relay, connection);
            close(connection);
        }
    }
    return NULL;
}

/* A socket's path is short, so a long TMPDIR cannot hold one. */
static bool make_directory(struct sockaddr_un *address)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' ||
        strlen(parent) + sizeof(DIRECTORY_PATTERN SOCKET_NAME) > sizeof address->sun_path)
        parent = "/tmp";
    stpcpy(stpcpy(address->sun_path, parent), DIRECTORY_PATTERN);
    return mkdtemp(address->sun_path);
}

static void remove_directory(struct sockaddr_un *address)
{
    unlink(address->sun_path);
    *strrchr(address->sun_path, '/') = '\0';
    rmdir(address->sun_path);
}

static bool keep_from_program(int descriptor)
{
    return fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0;
}

static bool listen_for_reports(struct relay *relay)
{
    relay->listener = socket(AF_UNIX, SOCK_STREAM, 0);
    return relay->listener >= 0 && keep_from_program(relay->listener) &&
           bind(relay->listener, (struct sockaddr *)&relay->address, sizeof relay->address) == 0 &&
           listen(relay->listener, SOMAXCONN) == 0 && pipe(relay->stopper) == 0 &&
           keep_from_program(relay->stopper[0]) && keep_from_program(relay->stopper[1]);
}

void start_relay(struct relay *relay)
{
    *relay = (struct relay){.address.sun_family = AF_UNIX, .printed.job = &relay->job};
    if (!make_directory(&relay->address))
        die("cannot make %s: %s", relay->address.sun_path, strerror(errno));
    memcpy(strchr(relay->address.sun_path, '\0'), SOCKET_NAME, sizeof SOCKET_NAME);
    int error =
        listen_for_reports(relay) ? pthread_create(&relay->thread, NULL, serve, relay) : errno;
    if (error) {
        remove_directory(&relay->address);
        die("cannot listen for the driver's reports: %s", strerror(error));
    }
}

bool stop_relay(struct relay *relay)
{
    remove_directory(&relay->address);
    close(relay->stopper[1]);
    pthread_join(relay->thread, NULL);
    close(relay->stopper[0]);
    close(relay->listener);
    job_release(&relay->job);
    return relay->has_errors;
}
