/* What ptxas refuses beyond the verdict on one module: that depends on its options, and on its
 * other inputs. Only a stand-in that verifies alone needs it. */
#ifndef PTXKIT_CLI_PTXAS_PROGRAM_H
#define PTXKIT_CLI_PTXAS_PROGRAM_H

#include "base/map.h"
#include "cli/ptxas/arguments.h"

/* What -Werror has to remember until the end of a module. */
struct debug_data {
    struct span first_loc, debug_option;
    bool has_file, has_info, has_abbreviations;
};

struct program {
    struct item_listener listener;
    const struct ptxas_request *request;
    const struct target *gpu;
    bool compiles; /* for compute_NN or lto_NN it only parses */

    struct names names; /* of all inputs */
    struct map places;  /* from such a name to its place in `globals`, from 1 */
    VECTOR(struct global) globals;

    struct unit *unit; /* the input at hand */
    const struct target *target;
    unsigned version;
    struct debug_data debug;
};

/* program.c */
void start_program(struct program *program, struct job *job);
void check_input(struct program *program, struct unit *unit, const struct check_options *options);

/* Gives up on the job if -e names what no input defines. */
void check_entries(struct program *program);

static inline bool is_whole_program(const struct program *program)
{
    const bool *flags = program->request->flags;
    return program->compiles && !flags[FLAG_COMPILE_ONLY] && !flags[FLAG_EXTENSIBLE];
}

/* warnings.c: ptxas's own warnings, which matter only as the errors of -Werror. */
void promote_warnings(struct program *program, const struct item *item);
void promote_last_warnings(struct program *program);
void promote_option_warnings(const struct program *program);

#endif
