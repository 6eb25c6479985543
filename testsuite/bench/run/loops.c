/* loops KERNEL SIZE: what kernels.ptx computes, as plain C with its buffers. That is the limit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float *filled(size_t count, float value)
{
    float *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        exit(2);
    for (size_t i = 0; i < count; i++)
        numbers[i] = value;
    return numbers;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    size_t n = strtoul(words[2], NULL, 10), size = strcmp(words[1], "matmul") ? n : n * n;
    if (!size)
        return 2;
    float *a = filled(size, 2), *b = filled(strcmp(words[1], "reduce") ? size : n / 256 + 1, 3);
    float *c = filled(size == n ? 1 : size, 0);
    if (!strcmp(words[1], "saxpy"))
        for (size_t i = 0; i < n; i++)
            b[i] += 2 * a[i];
    else if (!strcmp(words[1], "reduce"))
        for (size_t i = 0; i < n; i++)
            b[i / 256] += a[i];
    else
        for (size_t row = 0; row < n; row++)
            for (size_t k = 0; k < n; k++)
                for (size_t column = 0; column < n; column++)
                    c[row * n + column] += a[row * n + k] * b[k * n + column];
    printf("%g %g\n", b[n / 512], c[size == n ? 0 : n]);
    free(a);
    free(b);
    free(c);
    return 0;
}
