#include "inline/cxx/conditions.h"

enum { MAX_CONDITION = 200 };

static const struct outcomes either = {BY_ANY, BY_ANY};

static struct outcomes negated(struct outcomes outcomes)
{
    return (struct outcomes){outcomes.passed, outcomes.taken};
}

/* Libraries wrap these tests, as in CUTLASS_CLANG_CUDA and _CCCL_CUDA_COMPILER(NVCC). */
static struct outcomes judge_name(const struct lexeme *name)
{
    if (is_word(name, "__CUDA_ARCH__ __NVPTX__"))
        return (struct outcomes){BY_NVCC | BY_CLANG, FOR_HOST};
    if (is_word(name, "__NVCC__ NVCC"))
        return (struct outcomes){BY_NVCC | FOR_HOST, BY_CLANG | FOR_HOST};
    if (is_word(name, "__clang__ __CUDA__"))
        return (struct outcomes){BY_CLANG | FOR_HOST, BY_NVCC | FOR_HOST};
    if (lexeme_holds(name, "clang") || lexeme_holds(name, "CLANG"))
        return (struct outcomes){BY_CLANG | FOR_HOST, BY_ANY};
    if (is_word(name, "__AMDGCN__ __AMDGPU__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ USE_ROCM"))
        return (struct outcomes){FOR_HOST, BY_ANY};
    return either;
}

static bool is_zero(const struct lexeme *number)
{
    return strspn(number->text, "0") == number->length;
}

static struct outcomes judge(struct lexeme_range test);

static struct outcomes judge_term(struct lexeme_range term)
{
    const struct lexeme *first = term.begin, *last = term.end - 1;
    if (first > last)
        return either;
    if (first == last && first->kind == LEXEME_NUMBER)
        return is_zero(first)        ? (struct outcomes){0, BY_ANY}
               : *first->text != '0' ? (struct outcomes){BY_ANY, 0}
                                     : either;
    if (first == last)
        return judge_name(first);
    if (first->mark == '(' && find_closer(first, term.end) == last)
        return judge((struct lexeme_range){first + 1, last});
    if (first->mark == '!' && last->kind != LEXEME_NUMBER)
        return negated(judge_term((struct lexeme_range){first + 1, term.end}));
    if (is_word(first, "defined") && first + 1 == last)
        return judge_name(last);
    if (first->kind == LEXEME_WORD && first[1].mark == '(' && first + 3 == last &&
        first[2].kind == LEXEME_WORD)
        return judge_name(first + 2);
    /* A name that is not defined counts as 0. */
    bool needs_more_than_zero = last->kind == LEXEME_NUMBER && !is_zero(last) &&
                                is_mark(first + 1, ">=") && last - first <= 3;
    return needs_more_than_zero ? (struct outcomes){judge_name(first).taken, BY_ANY} : either;
}

static const struct lexeme *find_operator(struct lexeme_range test, char mark, bool is_doubled)
{
    for (const struct lexeme *at = test.begin; at < test.end; at++) {
        if (at->mark == mark && (!is_doubled || at[1].mark == mark))
            return at;
        if (at->mark == '(')
            at = find_closer(at, test.end);
        if (!at)
            break;
    }
    return NULL;
}

static struct outcomes judge(struct lexeme_range test)
{
    if (test.end - test.begin > MAX_CONDITION || find_operator(test, '?', false))
        return either;
    const struct lexeme *any = find_operator(test, '|', true);
    const struct lexeme *split = any ? any : find_operator(test, '&', true);
    if (!split)
        return judge_term(test);
    struct outcomes left = judge((struct lexeme_range){test.begin, split});
    struct outcomes right = judge((struct lexeme_range){split + 2, test.end});
    return any ? (struct outcomes){left.taken | right.taken, left.passed & right.passed}
               : (struct outcomes){left.taken & right.taken, left.passed | right.passed};
}

struct outcomes judge_arm(struct lexeme_range line)
{
    if (is_word(line.begin, "else"))
        return (struct outcomes){BY_ANY, 0};
    struct outcomes outcomes = judge((struct lexeme_range){line.begin + 1, line.end});
    return is_word(line.begin, "ifndef elifndef") ? negated(outcomes) : outcomes;
}

void narrow_surroundings(struct surroundings *surroundings, unsigned compilers)
{
    surroundings->is_clang_only |= (compilers & (BY_NVCC | BY_CLANG)) == BY_CLANG;
    if (!(compilers & FOR_HOST) || compilers == FOR_HOST)
        surroundings->is_device_only = compilers != FOR_HOST;
}
