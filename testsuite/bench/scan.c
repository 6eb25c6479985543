/* scan FILE: reads the file and runs the bare scanner over it. */
#include "parse/tokens.h"

#include <stdio.h>
#include <sys/stat.h>

int main(int count, char **arguments)
{
    static struct job job;
    struct stat status;
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file || fstat(fileno(file), &status) != 0 || setjmp(job.escape) != 0)
        return 2;
    struct source source = {.job = &job};
    size_t size = (size_t)status.st_size;
    if (fread(source_allocate(&source, size), 1, size, file) != size)
        return 2;
    printf("%zu tokens\n", count_tokens(&source));
    return 0;
}
