#include "inline/statement.h"

#include "inline/recognize.h"

struct asm_statement *new_asm_statement(struct host_file *file, const struct asm_statement *start)
{
    struct asm_statement *statement = arena_copy(&file->unit->arena, start, sizeof *start);
    statement->template = (struct mapped_text){.bytes.job = file->unit->job};
    return statement;
}

void allow_name(struct host_file *file, const char *text, size_t length)
{
    *map_slot(&file->outside_names, name_from_text(&file->unit->names, text, length).stem) = 1;
}

/* A skipped statement may declare any name that it holds, or be one half of a pair of braces. */
static void allow_for(struct host_file *file, const char *text)
{
    long balance = 0;
    for (const char *at = text; *at; at += *at != 0) {
        const char *word = at;
        while (is_ptx_name_byte(*at))
            at++;
        if (at > word)
            allow_name(file, word, (size_t)(at - word));
        balance += (*at == '{') - (*at == '}');
    }
    file->may_hide_braces |= balance != 0;
}

void add_asm_statement(struct host_file *file, struct asm_statement *statement,
                       enum skip_reason reason)
{
    struct job *job = file->unit->job;
    enum assembly assembly = ASSEMBLY_FOREIGN;
    bool is_foreign = false;
    struct asm_statement *each = statement;
    do {
        buffer_string(&each->template.bytes);
        enum assembly own = recognize_assembly(each);
        assembly = own > assembly ? own : assembly;
        is_foreign |= own == ASSEMBLY_FOREIGN;
    } while ((each = each->alternative));
    if (assembly == ASSEMBLY_PTX && !reason && !is_foreign) {
        *VECTOR_PUSH(job, file->statements) = statement;
        return;
    }
    allow_for(file, statement->template.bytes.text);
    if (assembly != ASSEMBLY_FOREIGN)
        *VECTOR_PUSH(job, file->drafts) = statement;
    if (assembly == ASSEMBLY_MODULE_LEVEL)
        reason = SKIP_MODULE_LEVEL;
    if (assembly >= ASSEMBLY_PTX)
        *VECTOR_PUSH(job, file->skips) =
            (struct skip){statement->keyword, statement->macro_use, reason ? reason : SKIP_MACRO};
}
