/* The peer of bench_matmul.py: the plain loop, in the order that a compiler can vectorize. */
#include <stdio.h>

enum { SIDE = 1024 };

static float a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];

int main(int count, char **arguments)
{
    (void)arguments;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) {
            a[i][j] = (float)((i + j * count) % 7);
            b[i][j] = (float)((i * count - j) % 5);
        }
    for (int i = 0; i < SIDE; i++)
        for (int k = 0; k < SIDE; k++)
            for (int j = 0; j < SIDE; j++)
                c[i][j] += a[i][k] * b[k][j];
    return fwrite(c[count], sizeof c[count], 1, stderr) != 1;
}
