#include "driver/image.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum jit_option {
    JIT_WALL_TIME = 2,
    JIT_INFO_LOG,
    JIT_INFO_LOG_SIZE,
    JIT_ERROR_LOG,
    JIT_ERROR_LOG_SIZE,
    JIT_OPTION_COUNT = 35
};
enum { IMAGE_PADDING = 3, NAME_SIZE = 128 };

CUresult refuse_machine_code(void)
{
    return fail_run(
        CUDA_ERROR_NO_BINARY_FOR_GPU,
        "the program loads a cubin or a fat binary, and only PTX text can run on the CPU; "
        "have it load PTX, as from 'nvcc -ptx'");
}

/* ELF, a fat binary, nvcc's wrapper round one, or an archive. */
static bool is_machine_code(const char *image)
{
    return starts_with(image, "\177ELF") || starts_with(image, "\x50\xed\x55\xba") ||
           starts_with(image, "\xb1\x43\x62\x46") || starts_with(image, "!<arch>");
}

static void **option_value(struct jit_options options, enum jit_option name)
{
    for (unsigned i = 0; i < options.count; i++)
        if (options.names[i] == (int)name)
            return &options.values[i];
    return NULL;
}

struct log {
    char *text;
    size_t size;
    void **size_option; /* which gets the length of what was written */
};

static struct log open_log(struct jit_options options, enum jit_option text, enum jit_option size)
{
    void **text_option = option_value(options, text), **size_option = option_value(options, size);
    if (!text_option || !size_option || !*text_option || !(unsigned)(uintptr_t)*size_option)
        return (struct log){0};
    *(char *)*text_option = '\0';
    return (struct log){*text_option, (unsigned)(uintptr_t)*size_option, size_option};
}

static void close_log(struct log log)
{
    if (log.size)
        memcpy(log.size_option, &(uintptr_t){strlen(log.text)}, sizeof(uintptr_t));
}

/* "<module 3, saxpy>" if that is its only kernel. */
static void make_up_name(const char *text, char name[NAME_SIZE])
{
    static unsigned count;
    const char *entry = strstr(text, ".entry ");
    if (!entry || strstr(entry + 1, ".entry ")) {
        snprintf(name, NAME_SIZE, "<module %u>", ++count);
        return;
    }
    entry += strlen(".entry");
    entry += strspn(entry, " ");
    size_t length = strcspn(entry, " \t\r\n({");
    snprintf(name, NAME_SIZE, "<module %u, %.*s>", ++count, length < 80 ? (int)length : 80, entry);
}

static const char *after_string(const char *text)
{
    return text + strlen(text) + 1;
}

static ptxkit_module *load_joined(const char *image)
{
    const char *first = after_string(image), *name = first;
    uint32_t count = 0;
    for (; *name; name = after_string(after_string(name)))
        count++;
    struct module_text *texts = calloc(count + 1, sizeof *texts);
    name = first;
    for (uint32_t i = 0; texts && i < count; name = after_string(texts[i++].text))
        texts[i] = (struct module_text){name, after_string(name), strlen(after_string(name))};
    ptxkit_module *module =
        texts ? load_module(driver.device, &driver.settings, texts, count) : NULL;
    free(texts);
    return module;
}

static ptxkit_module *load_text(const char *text, const char *name)
{
    char made_up[NAME_SIZE];
    if (!name)
        make_up_name(text, made_up);
    return load_module(driver.device, &driver.settings,
                       &(struct module_text){name ? name : made_up, text, strlen(text)}, 1);
}

static CUresult verdict_on(const ptxkit_module *module)
{
    if (module->job.failure)
        return fail_run(module->job.failure == JOB_OUT_OF_MEMORY ? CUDA_ERROR_OUT_OF_MEMORY
                                                                 : CUDA_ERROR_NOT_SUPPORTED,
                        "a module cannot be loaded: %s", module->job.reason);
    for (uint32_t i = 0; i < module->part_count; i++) {
        const struct diagnostics *all = &module->parts[i].unit->diagnostics;
        for (uint32_t j = 0; j < all->shown.count; j++)
            REQUIRE(all->shown.items[j]->rule != RULE_VERSION_TOO_NEW, UNSUPPORTED_PTX_VERSION);
    }
    return module->program ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

static CUresult check_options(struct jit_options options)
{
    REQUIRE(!options.count || (options.names && options.values), INVALID_VALUE);
    for (unsigned i = 0; i < options.count; i++)
        REQUIRE(options.names[i] >= 0 && options.names[i] < JIT_OPTION_COUNT, INVALID_VALUE);
    return CUDA_SUCCESS;
}

CUresult load_image(const char *image, const char *name, struct jit_options options,
                    ptxkit_module **module)
{
    REQUIRE(image, INVALID_VALUE);
    TRY(check_options(options));
    if (is_machine_code(image))
        return refuse_machine_code();
    REQUIRE(*image, INVALID_IMAGE);
    *module = !strcmp(image, JOINED_MARK) ? load_joined(image) : load_text(image, name);
    REQUIRE(*module, OUT_OF_MEMORY);

    CUresult result = verdict_on(*module);
    struct log errors = open_log(options, JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE);
    show_diagnostics(*module, errors.text, errors.size);
    close_log(errors);
    close_log(open_log(options, JIT_INFO_LOG, JIT_INFO_LOG_SIZE));
    void **wall_time = option_value(options, JIT_WALL_TIME);
    GIVE_IF_WANTED(wall_time, NULL);
    if (result)
        ptxkit_module_free(*module);
    return result;
}

CUresult read_image(const char *path, char **image, size_t *size)
{
    REQUIRE(path, INVALID_VALUE);
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    REQUIRE(file, FILE_NOT_FOUND);
    *size = (size_t)about.st_size;
    *image = calloc(1, *size + IMAGE_PADDING);
    CUresult result = !*image                                  ? CUDA_ERROR_OUT_OF_MEMORY
                      : fread(*image, 1, *size, file) != *size ? CUDA_ERROR_OPERATING_SYSTEM
                                                               : CUDA_SUCCESS;
    fclose(file);
    if (result)
        free(*image);
    return result;
}
