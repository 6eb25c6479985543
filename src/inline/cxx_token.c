#include "inline/cxx_token.h"

bool is_listed(const char *text, size_t length, const char *list)
{
    while (*list) {
        const char *end = strchrnul(list, ' ');
        if ((size_t)(end - list) == length && !memcmp(list, text, length))
            return true;
        list = *end ? end + 1 : end;
    }
    return false;
}

bool cxx_is(const struct cxx_file *file, const struct cxx_token *token, const char *list)
{
    return token->kind == CXX_WORD && is_listed(cxx_text(file, token), cxx_length(token), list);
}

bool cxx_is_mark(const struct cxx_token *token, const char *marks)
{
    return token->mark && strchr(marks, token->mark);
}

const struct cxx_token *cxx_closer(const struct cxx_token *opener, const struct cxx_token *end)
{
    uint32_t depth = 0;
    for (const struct cxx_token *token = opener; token < end; token++) {
        depth += cxx_is_mark(token, "([");
        if (cxx_is_mark(token, ")]") && !--depth)
            return token;
    }
    return NULL;
}
