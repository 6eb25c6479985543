/* libptxkit: check, format, normalize and run PTX that is in memory. See libptxkit(3).
 *
 * Any number of threads may call it at once, and may read one result together. It needs no
 * set-up, opens no file, and never prints or exits. */
#ifndef PTXKIT_H
#define PTXKIT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ptxkit_result ptxkit_result;
typedef struct ptxkit_diagnostic ptxkit_diagnostic;
typedef struct ptxkit_module ptxkit_module;

/* The values are the command's exit codes. */
typedef enum ptxkit_status {
    PTXKIT_OK = 0,     /* no errors; there may be warnings */
    PTXKIT_ERRORS = 1, /* errors in the input, or a fault in a launch */
    PTXKIT_FAILED = 2  /* a wrong option, a limit or no memory: the log says which */
} ptxkit_status;

typedef enum ptxkit_severity {
    PTXKIT_NOTE = 0,
    PTXKIT_WARNING = 1,
    PTXKIT_ERROR = 2
} ptxkit_severity;

/* "1.1.0" */
const char *ptxkit_version(void);

/* `name` stands for the file in messages, and may be null. `text` needs no NUL after it.
 * `options` is null, or a list that ends with a null, spelt as for the command with one word to
 * an option: {"-Wall", "--arch=sm_90", NULL}. Nothing that is passed is used after the call.
 *
 * The result is null only when memory has run out, and the functions below take that null as a
 * result that failed. */
ptxkit_result *ptxkit_check(const char *name, const char *text, size_t length,
                            const char *const *options);
ptxkit_result *ptxkit_format(const char *name, const char *text, size_t length,
                             const char *const *options);
ptxkit_result *ptxkit_normalize(const char *name, const char *text, size_t length,
                                const char *const *options);

/* Frees the result, with every diagnostic and string that came from it. */
void ptxkit_result_free(ptxkit_result *result);

ptxkit_status ptxkit_result_status(const ptxkit_result *result);

/* What the command would print on stderr: empty, never null, if there is nothing to say. */
const char *ptxkit_result_log(const ptxkit_result *result);

/* The formatted or normalized text, with a NUL after it; null unless the status is PTXKIT_OK,
 * and after a check or a load. After a launch, whatever the kernel printed. `length` may
 * be null. */
const char *ptxkit_result_output(const ptxkit_result *result, size_t *length);

/* The errors and warnings in source order, from index 0; null past the last. */
const ptxkit_diagnostic *ptxkit_result_diagnostic(const ptxkit_result *result, size_t index);

ptxkit_severity ptxkit_diagnostic_severity(const ptxkit_diagnostic *diagnostic);
const char *ptxkit_diagnostic_rule(const ptxkit_diagnostic *diagnostic); /* "register-width" */
const char *ptxkit_diagnostic_message(const ptxkit_diagnostic *diagnostic);
const char *ptxkit_diagnostic_help(const ptxkit_diagnostic *diagnostic); /* or null */

/* Both count from 1, and the column counts bytes. */
size_t ptxkit_diagnostic_line(const ptxkit_diagnostic *diagnostic);
size_t ptxkit_diagnostic_column(const ptxkit_diagnostic *diagnostic);

/* The bytes of the text that it is about. */
size_t ptxkit_diagnostic_offset(const ptxkit_diagnostic *diagnostic);
size_t ptxkit_diagnostic_length(const ptxkit_diagnostic *diagnostic);

/* Related places, such as a declaration, from index 0; null past the last. */
const ptxkit_diagnostic *ptxkit_diagnostic_note(const ptxkit_diagnostic *diagnostic, size_t index);

/* Checks a module and makes it ready to run on the CPU. The options hold for all its launches:
 * "-w" turns the sanitizer off. `*module` is null unless the status is PTXKIT_OK. */
ptxkit_result *ptxkit_load(const char *name, const char *text, size_t length,
                           const char *const *options, ptxkit_module **module);
void ptxkit_module_free(ptxkit_module *module);

/* The kernels' names, from index 0; null past the last. */
const char *ptxkit_module_kernel(const ptxkit_module *module, size_t index);

/* The type of a kernel's parameter, such as ".f32", from index 0; null past the last. `size`, which
 * may be null, gets its bytes. Here and below, a null `kernel` is the module's only one. */
const char *ptxkit_module_parameter(const ptxkit_module *module, const char *kernel, size_t index,
                                    size_t *size);

/* Sizes in x, y and z. Three zeros take the default, and any other zero is 1. */
typedef struct ptxkit_shape {
    unsigned grid[3];    /* in blocks; by default one block or one cluster */
    unsigned block[3];   /* by default .reqntid, or else 32 */
    unsigned cluster[3]; /* by default .reqnctapercluster */
    unsigned shared;     /* bytes of dynamic shared memory */
} ptxkit_shape;

typedef enum ptxkit_passing {
    PTXKIT_VALUE = 0,           /* the bytes are the parameter */
    PTXKIT_BUFFER = 1,          /* the parameter points to the bytes, which change in place */
    PTXKIT_READ_ONLY_BUFFER = 2 /* likewise, but a store to them is a fault */
} ptxkit_passing;

typedef struct ptxkit_argument {
    ptxkit_passing passing;
    const void *data;
    size_t size;
} ptxkit_argument;

/* Runs a kernel to its end. It can reach the buffers and the module's variables, and no other
 * memory. Launches of one module take turns. */
ptxkit_result *ptxkit_launch(ptxkit_module *module, const char *kernel, const ptxkit_shape *shape,
                             const ptxkit_argument *arguments, size_t argument_count);

#ifdef __cplusplus
}
#endif

#endif
