/* measure COMMAND...: prints its CPU seconds, wall seconds, peak KiB and exit status. A child's
 * peak starts at its parent's, so an interpreter cannot measure a small program itself. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int count, char **arguments)
{
    if (count < 2)
        return 2;
    struct timeval start, end;
    gettimeofday(&start, NULL);
    pid_t child = fork();
    if (!child) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(arguments[1], arguments + 1);
        perror(arguments[1]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("measure");
        return 2;
    }
    gettimeofday(&end, NULL);
    printf("%f %f %ld %d\n", seconds(usage.ru_utime) + seconds(usage.ru_stime),
           seconds(end) - seconds(start), usage.ru_maxrss,
           WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    return 0;
}
