/* GCC's OpenMP code, in which all lanes of a warp run one thread together. Its runtime libraries
 * are written for the GPUs from before PTX had a memory model. */
#ifndef PTXKIT_RUN_PROGRAM_UNIFORM_SIMT_H
#define PTXKIT_RUN_PROGRAM_UNIFORM_SIMT_H

#include "run/program/program.h"

bool is_uniform_simt(const struct kernel_layout *layout);

/* Whether it is in such a program, and in a module that has no kernel. */
bool is_gcc_runtime(const struct program *program, const struct routine *routine);

#endif
