#include "base/language.h"

#include <stdbool.h>
#include <string.h>

static const struct {
    const char *name, *suffixes[14];
} languages[] = {
    [LANGUAGE_PTX] = {"ptx", {"ptx"}},
    [LANGUAGE_CUDA] = {"cuda",
                       {"cu", "cuh", "c", "h", "hh", "hpp", "hxx", "cc", "cpp", "cxx", "inl", "ipp",
                        "tpp"}},
    [LANGUAGE_PYTHON] = {"python", {"py"}},
    [LANGUAGE_RUST] = {"rust", {"rs"}},
    [LANGUAGE_LLVM] = {"llvm", {"ll"}},
};

enum language language_named(const char *name)
{
    for (enum language language = LANGUAGE_PTX; language <= LANGUAGE_LLVM; language++)
        if (!strcmp(name, languages[language].name))
            return language;
    return LANGUAGE_UNKNOWN;
}

/* strcasecmp asks the locale, and in Turkish "I" is not the capital of "i". */
static bool is_in_either_case(const char *text, const char *lower)
{
    for (; *lower; text++, lower++)
        if (*text != *lower && *text != *lower - 'a' + 'A')
            return false;
    return !*text;
}

enum language language_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (enum language language = LANGUAGE_PTX; dot && language <= LANGUAGE_LLVM; language++)
        for (const char *const *suffix = languages[language].suffixes; *suffix; suffix++)
            if (is_in_either_case(dot + 1, *suffix))
                return language;
    return LANGUAGE_UNKNOWN;
}

enum language language_for(enum language chosen, const char *path)
{
    enum language language = chosen ? chosen : language_of_path(path);
    return language ? language : LANGUAGE_PTX;
}
