/* Stands in for values.c, so that the missing test shows as a skip. */
#include <stdio.h>

int main(void)
{
    enum { SKIPPED = 77 };
    puts("SKIP: configure did not find MPFR, which is the oracle");
    return SKIPPED;
}
