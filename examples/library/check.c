/* Checks PTX in memory as a JIT would, walks the diagnostics, and formats it if it is valid.
 *
 *     cc check.c $(pkg-config --cflags --libs ptxkit) -o check && ./check
 */
#include <ptxkit.h>
#include <stdio.h>
#include <string.h>

#define KERNEL(statement)                                                                          \
    ".version 8.0\n.target sm_80\n.address_size 64\n"                                              \
    ".visible .entry store(.param .u64 out) {\n"                                                   \
    ".reg .b64 %rd; .reg .b32 %r;\n"                                                               \
    "ld.param.u64 %rd,[out];\n" statement "\nst.u32 [%rd],%r; ret; }\n"

static void print_diagnostics(const ptxkit_result *result)
{
    const ptxkit_diagnostic *found, *note;
    for (size_t i = 0; (found = ptxkit_result_diagnostic(result, i)); i++) {
        printf("line %zu, %s: %s\n", ptxkit_diagnostic_line(found), ptxkit_diagnostic_rule(found),
               ptxkit_diagnostic_message(found));
        for (size_t n = 0; (note = ptxkit_diagnostic_note(found, n)); n++)
            printf("  see line %zu: %s\n", ptxkit_diagnostic_line(note),
                   ptxkit_diagnostic_message(note));
    }
}

static ptxkit_status show(const char *ptx)
{
    static const char *const options[] = {"--arch=sm_90", "-Wall", NULL};
    ptxkit_result *result = ptxkit_check("store.ptx", ptx, strlen(ptx), options);
    print_diagnostics(result);
    if (ptxkit_result_status(result) == PTXKIT_OK) {
        ptxkit_result_free(result);
        result = ptxkit_format("store.ptx", ptx, strlen(ptx), NULL);
    }

    ptxkit_status status = ptxkit_result_status(result);
    if (status == PTXKIT_OK)
        fputs(ptxkit_result_output(result, NULL), stdout);
    else if (status == PTXKIT_FAILED)
        fprintf(stderr, "%s\n", ptxkit_result_log(result));
    ptxkit_result_free(result);
    return status;
}

int main(void)
{
    ptxkit_status wrong = show(KERNEL("add.s32 %r,%rd,1;"));
    ptxkit_status right = show(KERNEL("mov.u32 %r,%tid.x;"));
    return wrong == PTXKIT_ERRORS && right == PTXKIT_OK ? 0 : 1;
}
