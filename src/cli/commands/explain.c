#include "isa/explain/explain.h"
#include "base/suggest.h"
#include "base/wrap.h"
#include "cli/commands.h"
#include "cli/task.h"
#include "isa/special.h"

enum { LINE_WIDTH = 80 };

static void put_paragraph(struct buffer *out, const char *text)
{
    append_wrapped(out, text, 0, LINE_WIDTH);
}

static void put_example(struct buffer *out, const char *title, const char *text)
{
    buffer_printf(out, "\n%s:\n", title);
    while (*text) {
        int length = (int)strcspn(text, "\n");
        buffer_printf(out, "%s%.*s\n", length ? "    " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

static void put_default(struct buffer *out, const struct rule_info *rule)
{
    if (rule->level == LEVEL_ERROR)
        buffer_puts(out, "An error.\n");
    else if (rule->level == LEVEL_OPTIONAL_ERROR)
        buffer_printf(out, "An error, which -Wno-%s switches off.\n", rule->name);
    else if (rule->level == LEVEL_WARNING)
        buffer_printf(out, "A warning, which -Wno-%s switches off.\n", rule->name);
    else
        buffer_printf(out, "A warning, given only with %s-W%s.\n",
                      rule->level == LEVEL_WALL ? "-Wall or " : "", rule->name);
}

static void explain_rule(struct buffer *out, const struct rule_info *rule)
{
    buffer_printf(out, "%s\n\n", rule->name);
    put_paragraph(out, rule->summary);
    put_default(out, rule);
    buffer_putc(out, '\n');
    put_paragraph(out, rule->explanation);
    put_example(out, "Bad", rule->bad_example);
    put_example(out, "Good", rule->good_example);
}

static void list_rules(struct buffer *out)
{
    static const char *const headings[] = {
        [LEVEL_ERROR] = "Errors",
        [LEVEL_OPTIONAL_ERROR] = "Errors that -Wno-RULE switches off",
        [LEVEL_WARNING] = "Warnings",
        [LEVEL_WALL] = "Warnings given with -Wall",
        [LEVEL_OPT_IN] = "Warnings given with -WRULE",
    };
    for (enum rule_level level = 0; level < COUNT_OF(headings); level++) {
        buffer_printf(out, "%s%s:\n", level ? "\n" : "", headings[level]);
        for (enum rule rule = 0; rule < RULE_COUNT; rule++)
            if (rule_info(rule)->level == level)
                buffer_printf(out, "  %-26s %s\n", rule_info(rule)->name, rule_info(rule)->summary);
    }
}

/* Mends the first word, if that makes an instruction: "ldd.global.f32" is not "add.global.f32". */
static const char *nearest_mnemonic(struct job *job, const char *name)
{
    struct arena arena = {.job = job};
    struct buffer unwanted = {.job = job};
    size_t length = strcspn(name, ".");
    struct suggestion nearest = suggestion_for(name, length);
    const char *best = NULL;
    for (unsigned opcode = 1; opcode < OP_COUNT; opcode++) {
        const char *word = opcode_name(opcode);
        word = arena_string(&arena, word, strcspn(word, "."));
        struct suggestion trial = nearest;
        if (!suggestion_offer(&trial, word))
            continue;
        const char *mended = arena_printf(&arena, "%s%s", word, name + length);
        if (explain_instruction(mended, &unwanted)) {
            nearest = trial;
            best = mended;
        }
    }
    return best;
}

static const char *nearest_name(struct job *job, const char *name)
{
    const char *mnemonic = nearest_mnemonic(job, name);
    if (mnemonic)
        return mnemonic;
    struct suggestion nearest = suggestion_for(name, strlen(name));
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        suggestion_offer(&nearest, rule_info(rule)->name);
    for (unsigned opcode = 1; opcode < OP_COUNT; opcode++)
        suggestion_offer(&nearest, opcode_name(opcode));
    for (size_t i = 0; i < special_register_count; i++)
        if (!special_registers[i].count)
            suggestion_offer(&nearest, special_registers[i].name);
    for (size_t i = 0; i < directive_entry_count; i++)
        suggestion_offer(&nearest, directive_entries[i].name);
    for (enum rule rule = 0; !nearest.best && strlen(name) > 3 && rule < RULE_COUNT; rule++)
        if (strstr(rule_info(rule)->name, name))
            return rule_info(rule)->name;
    return nearest.best;
}

static void explain_name(struct task *task, const char *name)
{
    enum rule rule = rule_find(name, strlen(name));
    if (rule != RULE_COUNT)
        explain_rule(&task->out, rule_info(rule));
    if (rule != RULE_COUNT || explain_instruction(name, &task->out) ||
        explain_special_register(name, &task->out) || explain_directive(name, &task->out))
        return;
    const char *nearest = nearest_name(task->job, name);
    if (nearest)
        job_abort(task->job, JOB_LIMIT,
                  "no rule or instruction is named '%.60s'; did you mean '%s'?", name, nearest);
    job_abort(task->job, JOB_LIMIT,
              "no rule or instruction is named '%.60s'; 'ptxkit explain' lists the rules", name);
}

static void explain(struct task *task)
{
    if (!task->options->operand_count)
        list_rules(&task->out);
    for (size_t i = 0; i < task->options->operand_count; i++) {
        buffer_puts(&task->out, i ? "\n" : "");
        explain_name(task, task->options->operands[i]);
    }
}

int explain_command(int argc, char **argv)
{
    static const struct argp own = {
        .args_doc = "[RULE|INSTRUCTION|REGISTER|DIRECTIVE]...",
        .doc = "Say why a rule matters, with a bad and a good example, or what an instruction, a "
               "special register or a directive does and needs. A whole mnemonic gives one form, "
               "and part of one all that fit. With no name, list the rules.",
    };
    struct options options = {0};
    parse_options(argc, argv, &own, 0, &options);
    return (int)run_task(&options, NULL, explain);
}
