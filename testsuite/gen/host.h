/* Compiles a source with clang, for the host and to IR, and compares the two kinds of run. */
#ifndef PTXKIT_TESTSUITE_HOST_H
#define PTXKIT_TESTSUITE_HOST_H

#include "testsuite/gen/machine.h"

/* Takes $CLANG, or finds clang. False, after saying why, if there is none that can do the job. */
bool host_start(void);
void host_stop(void);

/* The files are in testsuite/gen/inputs/. */
char *read_test_file(const char *name);
char *compile_to_ir(const char *c_file, const char *flags);
void host_load_c(const char *c_file);
void host_load_ir(const char *ir);

/* Compiles the IR with gen and loads it into the machine. */
void load_generated(const char *ir, const char *arch);

/* Runs the kernel on the host, from zeroed output, as the machine has done. Gives the first byte of
 * output that differs, after printing it, or BUFFER_SIZE. */
size_t compare_with_host(const char *kernel, const struct launch *actual);

#endif
