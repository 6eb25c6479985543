/* The host's rounding mode, traps and flush-to-zero belong to the thread that calls the library,
 * and must not reach ptxkit's arithmetic. Put the pair outside the job's setjmp. */
#ifndef PTXKIT_BASE_FLOAT_ENVIRONMENT_H
#define PTXKIT_BASE_FLOAT_ENVIRONMENT_H

#include <fenv.h>

/* Round to nearest, subnormals kept, no traps. Gives what was in force before. */
static inline fenv_t float_environment_enter(void)
{
    fenv_t host;
    fegetenv(&host);
    fesetenv(FE_DFL_ENV);
    return host;
}

/* The host gets its exception flags back too, without those raised in between. */
static inline void float_environment_leave(const fenv_t *host)
{
    fesetenv(host);
}

#endif
