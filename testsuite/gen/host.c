#include "testsuite/gen/host.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

/* The shell finds the compiler and the paths in the environment, so nothing needs quoting. Neither
 * side may fuse, because the host may have no fma instruction. */
#define FOR_BOTH " -w -ffreestanding -fno-math-errno -ffp-contract=off "
#define FOR_GPU "$CLANG --target=nvptx64 -march=sm_80 -nogpulib -S -emit-llvm" FOR_BOTH
#define FOR_HOST "$CLANG -shared -fPIC -fsigned-char -o \"$SCRATCH/host.so\"" FOR_BOTH

static char scratch[] = "gen-scratch-XXXXXX";
static void *library;

static const char *spell(const char *format, ...) PRINTF_LIKE(1, 2);

static const char *spell(const char *format, ...)
{
    struct arena arena = {.job = test_job()};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    return text;
}

static void require(bool succeeded, const char *what)
{
    if (!succeeded)
        job_abort(test_job(), JOB_LIMIT, "failed: %s", what);
}

static char *output_of(const char *command)
{
    struct buffer text = {.job = test_job()};
    FILE *stream = popen(command, "r");
    require(stream, command);
    for (size_t size; stream && (size = fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, stream));)
        text.length += size;
    require(stream && !pclose(stream), command);
    return buffer_string(&text);
}

bool host_start(void)
{
    const char *given = getenv("CLANG");
    const char *const names[] = {given ? given : "clang-22", given ? NULL : "clang", NULL};
    for (const char *const *name = names; *name; name++) {
        setenv("CLANG", *name, true);
        if (!system("echo '_Static_assert(__clang_major__ >= 22, \"\");' | " FOR_GPU
                    "-x c - -o - > /dev/null 2>&1") &&
            mkdtemp(scratch))
            return !setenv("SCRATCH", scratch, true);
    }
    puts("SKIP: there is no clang 22 or newer; name one in $CLANG");
    return false;
}

void host_stop(void)
{
    rmdir(scratch);
}

char *read_test_file(const char *name)
{
    return output_of(spell("cat \"${top_srcdir-..}/testsuite/gen/inputs/%s\"", name));
}

char *compile_to_ir(const char *c_file, const char *flags)
{
    return output_of(
        spell(FOR_GPU "%s -o - \"${top_srcdir-..}/testsuite/gen/inputs/%s\"", flags, c_file));
}

static void open_library(void)
{
    const char *path = spell("%s/host.so", scratch);
    if (library)
        dlclose(library);
    library = dlopen(path, RTLD_NOW);
    unlink(path);
    require(library, library ? "" : dlerror());
}

void host_load_c(const char *c_file)
{
    output_of(spell(FOR_HOST "\"${top_srcdir-..}/testsuite/gen/inputs/%s\" -lm", c_file));
    open_library();
}

void host_load_ir(const char *ir)
{
    const char *command = "sed 's/ptx_kernel//' | " FOR_HOST "-x ir - -lm";
    FILE *stream = popen(command, "w");
    require(stream && fputs(ir, stream) >= 0 && !pclose(stream), command);
    open_library();
}

void load_generated(const char *ir, const char *arch)
{
    struct unit *unit = test_unit(ir);
    const struct module *module = gen_from_llvm(unit, target_named(arch));
    if (!module) {
        const struct diagnostic *first = unit->diagnostics.shown.items[0];
        job_abort(unit->job, JOB_LIMIT, "%s: %.*s", first->message,
                  (int)(first->span.end - first->span.begin), ir + first->span.begin);
    }
    machine_load(unit, module);
}

size_t compare_with_host(const char *kernel, const struct launch *actual)
{
    struct launch expected = *actual;
    memset(expected.out, 0, BUFFER_SIZE);
    void (*native)(const void *, void *, int) = NULL;
    *(void **)&native = dlsym(library, kernel);
    if (!native)
        job_abort(test_job(), JOB_LIMIT, "the host has no kernel %s", kernel);
    native(expected.in, expected.out, expected.n);
    size_t at = 0;
    while (at < BUFFER_SIZE && actual->out[at] == expected.out[at])
        at++;
    if (at < BUFFER_SIZE)
        printf("%s with n = %d: byte %zu is %#x, and %#x on the host\n", kernel, actual->n, at,
               actual->out[at], expected.out[at]);
    return at;
}
