/* host FILE...: a program that uses the library as a JIT would, in the user's locale and from
 * several threads. It prints every log and output, and fails if the threads disagree. */
#include "api/ptxkit.h"

#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 };

struct worker {
    pthread_t thread;
    char **paths;
    char *report;
    size_t length;
};

static void write_result(FILE *report, ptxkit_result *result)
{
    const char *output = ptxkit_result_output(result, NULL);
    fprintf(report, "%s%s", ptxkit_result_log(result), output ? output : "");
    ptxkit_result_free(result);
}

static void *work(void *argument)
{
    static const char *const all[] = {"-Wall", NULL};
    struct worker *worker = argument;
    FILE *report = open_memstream(&worker->report, &worker->length);
    for (char **path = worker->paths; *path; path++) {
        char *text = NULL;
        size_t room = 0;
        FILE *file = fopen(*path, "rb");
        ssize_t length = file ? getdelim(&text, &room, '\0', file) : -1;
        if (length < 0 || !report) {
            perror(*path);
            exit(2);
        }
        write_result(report, ptxkit_check(*path, text, (size_t)length, all));
        write_result(report, ptxkit_format(*path, text, (size_t)length, NULL));
        write_result(report, ptxkit_normalize(*path, text, (size_t)length, NULL));
        free(text);
        fclose(file);
    }
    fclose(report);
    return NULL;
}

int main(int count, char **arguments)
{
    if (count < 2 || !setlocale(LC_ALL, ""))
        return 2;
    struct worker workers[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) {
        workers[i].paths = arguments + 1;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            return 2;
    }
    bool agree = true;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        agree &= !strcmp(workers[i].report, workers[0].report);
    }
    fputs(workers[0].report, stdout);
    fprintf(stderr, "a half is %.1f here\n", 0.5);
    for (int i = 0; i < THREADS; i++)
        free(workers[i].report);
    return !agree;
}
