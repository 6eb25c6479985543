#include "inline/hosts/hosts.h"

#include "inline/cxx/cxx.h"

enum { WORK_PER_FILE = 1 << 21, WORK_PER_BYTE = 4 };

static const struct {
    struct lexemes (*scan)(struct unit *);
    void (*read)(struct host_file *, const struct lexemes *);
} readers[] = {
    [LANGUAGE_CUDA] = {scan_cxx, read_cxx},
    [LANGUAGE_PYTHON] = {scan_python, read_python},
    [LANGUAGE_RUST] = {scan_rust, read_rust},
    [LANGUAGE_LLVM] = {scan_llvm, read_llvm_asm},
};

/* Most files of a project have no PTX, and need not be scanned. */
static bool mentions_asm(const char *text, enum language language)
{
    for (const char *at = text; (at = strstr(at, "asm")); at++)
        if ((at == text || !is_letter(at[-1])) && !is_letter(at[3]))
            return true;
    return language == LANGUAGE_PYTHON && (strstr(text, "InlineAsm") || strstr(text, "inline_ptx"));
}

struct host_file *read_host_file(struct unit *unit, enum language language)
{
    const char *text = unit->source.text;
    struct host_file *file = ARENA_NEW(&unit->arena, struct host_file);
    *file = (struct host_file){.unit = unit,
                               .language = language,
                               .outside_names.job = unit->job,
                               .work_left =
                                   WORK_PER_FILE + WORK_PER_BYTE * (size_t)unit->source.length};
    bool has_asm = mentions_asm(text, language);
    bool has_module = strstr(text, ".version") && strstr(text, ".target");
    if (!has_asm && !has_module)
        return file;
    struct lexemes lexemes = readers[language].scan(unit);
    if (has_asm)
        readers[language].read(file, &lexemes);
    if (language != LANGUAGE_LLVM && (has_module || language == LANGUAGE_PYTHON))
        find_embedded_files(file, &lexemes);
    job_free(unit->job, lexemes.all.items);
    job_free(unit->job, lexemes.closers);
    return file;
}
