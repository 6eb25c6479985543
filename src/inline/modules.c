/* A string that holds a whole module, or CUDA C++, is checked as a file of its own. Programs also
 * keep templates in strings, so errors are believed only where nothing looks like a placeholder. */
#include "inline/driver.h"
#include "inline/recognize.h"
#include "lint/lint.h"

#include <limits.h>

enum { NEARBY = 60 };

static const char *name_end(const char *text)
{
    while (is_ptx_name_byte(*text))
        text++;
    return text;
}

/* {}, {name}, {.name}, ${, @NAME@, __NAME__, and printf's %d where no register has that name. */
static bool is_placeholder(const char *at, bool takes_printf)
{
    if (*at == '{')
        return *name_end(at + 1 + (at[1] == '.')) == '}';
    if (*at == '@')
        return at[1] != '@' && *name_end(at + 1) == '@';
    if (*at == '%')
        return takes_printf && at[1] &&
               (at[1] == '(' || (strchr("sdui", at[1]) && !is_ptx_name_byte(at[2])));
    return (at[0] == '$' && at[1] == '{') || (at[0] == '_' && at[1] == '_' && at[2] >= 'A' &&
                                              at[2] <= 'Z' && name_end(at)[-1] == '_');
}

static bool is_near_placeholder(const struct source *source, const struct diagnostic *error)
{
    enum rule rule = error->rule;
    bool is_about_register = rule == RULE_REGISTER_WIDTH || rule == RULE_REGISTER_TYPE ||
                             rule == RULE_PREDICATE_TYPE || rule == RULE_ADDRESS_WIDTH ||
                             rule == RULE_OPERAND_KIND;
    const char *middle = source->text + error->span.begin, *at = middle;
    while (at > source->text && at[-1] != '\n' && middle - at < NEARBY)
        at--;
    for (; *at && *at != '\n' && at - middle < NEARBY; at++)
        if (is_placeholder(at, !is_about_register))
            return true;
    return false;
}

/* An initializer may start with two braces, but then a number follows. */
static bool has_escapes_for_format(const char *text, enum language language)
{
    for (const char *at = text; (at = strstr(at, "{{")); at++)
        if (!is_digit(at[2]) && at[2] != '-')
            return true;
    return language == LANGUAGE_PTX && strstr(text, "%%");
}

static bool is_template(const struct embedded_file *file, const struct unit *inner)
{
    const struct diagnostics *all = &inner->diagnostics;
    if (file->language == LANGUAGE_PTX && has_gap(&file->text))
        return true;
    if (!all->rejections)
        return false;
    for (uint32_t i = 0; i < all->shown.count; i++) {
        const struct diagnostic *each = all->shown.items[i];
        if (rule_info(each->rule)->level <= LEVEL_OPTIONAL_ERROR &&
            (each->rule == RULE_TRUNCATED || is_near_placeholder(&inner->source, each)))
            return true;
    }
    return file->is_edited || has_escapes_for_format(inner->source.text, file->language);
}

static void publish_inner(struct driver *driver, const struct embedded_file *file,
                          struct unit *inner, struct diagnostic *diagnostic)
{
    const struct mapped_text *text = &file->text;
    struct fix *fix = &diagnostic->fix;
    if (is_ignored(&inner->diagnostics.ignores, &inner->source, diagnostic->rule,
                   diagnostic->span.begin))
        return;
    diagnostic->span = original_span(text, diagnostic->span);
    for (struct note *note = diagnostic->notes; note; note = note->next)
        note->span = original_span(text, note->span);
    if (fix->replacement && !strpbrk(fix->replacement, "\"'\\\n{}") && is_editable(text, fix->span))
        fix->span = original_span(text, fix->span);
    else
        *fix = (struct fix){0};
    publish_draft(driver, diagnostic, file->span, (struct span){0});
}

void check_embedded_file(struct driver *driver, const struct embedded_file *file)
{
    struct rule_settings settings = *driver->unit->diagnostics.settings;
    settings.max_shown = UINT_MAX;
    driver->offset = file->span.begin;
    struct unit *inner = unit_new(&driver->scratch, driver->unit->source.path, &settings);
    source_copy(&inner->source, file->text.bytes.text, file->text.bytes.length);
    struct asm_counts counts = {.checked = 1};
    if (file->language == LANGUAGE_PTX)
        lint_source(inner, driver->options, NULL);
    else
        counts = check_embedded(inner, file->language, driver->options);

    if (is_template(file, inner)) {
        count_skipped(driver, (struct skip){.keyword = {file->span.begin, file->span.begin + 1},
                                            .reason = SKIP_TEMPLATE});
        driver->counts.skipped += counts.checked + counts.skipped - 1;
    } else {
        driver->counts.checked += counts.checked;
        driver->counts.skipped += counts.skipped;
        for (uint32_t i = 0; i < inner->diagnostics.shown.count; i++)
            publish_inner(driver, file, inner, inner->diagnostics.shown.items[i]);
    }
    job_release(&driver->scratch);
}
