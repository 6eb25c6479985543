/* Writes the table as C. */
#include "isa/compiler/compiler.h"

#include <inttypes.h>

static const char notice[] = "/* Generated from grammar/isa. Do not edit. */\n";

static void write_enum(const struct vocabulary *vocabulary, const char *tag, const char *prefix,
                       FILE *out)
{
    fprintf(out, "\nenum __attribute__((packed)) %s {\n    %s_NONE,\n", tag, prefix);
    for (uint32_t i = 0; i < vocabulary->words.count; i++) {
        fprintf(out, "    %s_", prefix);
        for (const char *at = vocabulary->words.items[i]; *at; at++) {
            if (*at != '.' && !(at[0] == ':' && at[1] == ':'))
                fputc(*at == ':' ? '_' : *at, out);
        }
        fputs(",\n", out);
    }
    fprintf(out, "    %s_COUNT\n};\n", prefix);
}

void write_header(const struct compiler *compiler, FILE *out)
{
    fprintf(out, "%s#ifndef PTXKIT_ISA_WORDS_H\n#define PTXKIT_ISA_WORDS_H\n", notice);
    write_enum(&compiler->opcodes, "opcode", "OP", out);
    write_enum(&compiler->modifiers, "modifier", "MOD", out);
    write_enum(&compiler->checks, "named_check", "CHECK", out);
    fputs("\n#define NAMED_CHECK_LIST(X)", out);
    for (uint32_t i = 0; i < compiler->checks.words.count; i++)
        fprintf(out, " X(%s)", compiler->checks.words.items[i]);
    fputs("\n\n#endif\n", out);
}

static void write_rows(struct rows rows, FILE *out)
{
    fprintf(out, "{%u, %u}, ", rows.first, rows.count);
}

static void write_expressions(const struct compiler *compiler, FILE *out)
{
    fputs("const struct expression table_expressions[] = {\n", out);
    for (uint32_t i = 0; i < compiler->expressions.count; i++) {
        const struct expression *row = &compiler->expressions.items[i];
        fprintf(out, "{%u, %u, {%u, %u, %u}, %" PRId64 "},\n", row->operation, row->uses_platform,
                row->operands[0], row->operands[1], row->operands[2], row->value);
    }
    fputs("};\nconst uint16_t table_lists[] = {\n", out);
    for (uint32_t i = 0; i < compiler->lists.count; i++)
        fprintf(out, "%u,%c", compiler->lists.items[i], i % 16 == 15 ? '\n' : ' ');
    fputs("};\n", out);
}

static void write_slots(struct compiler *compiler, FILE *out)
{
    fputs("const struct slot table_slots[] = {\n", out);
    for (uint32_t i = 0; i < compiler->slots.count; i++) {
        const struct slot *row = &compiler->slots.items[i];
        fputc('{', out);
        write_rows(row->words, out);
        fprintf(out, "%u, %u, %u},\n", row->name, row->optional, row->glued);
    }
    fputs("};\nconst uint32_t table_slot_names[] = {0,\n", out);
    for (uint32_t i = 0; i < compiler->slot_names.words.count; i++)
        fprintf(out, "%u,\n", add_text(compiler, compiler->slot_names.words.items[i]));
    fputs("};\n", out);
}

static void write_operands(const struct compiler *compiler, FILE *out)
{
    fputs("const struct operand_rule table_operands[] = {\n", out);
    for (uint32_t i = 0; i < compiler->operands.count; i++) {
        const struct operand_rule *row = &compiler->operands.items[i];
        fprintf(out, "{%u, %u, %u, %u, %u, ", row->kind, row->access, row->role, row->optional,
                row->traits);
        fprintf(out, "%u, %u, %u, %u, %u, %u, %u, ", row->type, row->count, row->step,
                row->condition, row->size, row->align, row->base_bits);
        write_rows(row->ranges, out);
        write_rows(row->items, out);
        fputs("},\n", out);
    }
    fputs("};\n", out);
}

static void write_clauses(const struct clause *rows, uint32_t count, FILE *out)
{
    for (uint32_t i = 0; i < count; i++) {
        fprintf(out, "{%u, %u, %u, ", rows[i].kind, rows[i].condition, rows[i].value);
        write_rows(rows[i].operands, out);
        fprintf(out, "%u, {%u, 0x%" PRIx64 ", 0x%" PRIx32 "}},\n", rows[i].text,
                rows[i].gate.version, rows[i].gate.excluded, rows[i].gate.refusing);
    }
}

static void write_form(const struct compiler *compiler, const struct form *form, FILE *out)
{
    fprintf(out, "{%u, %u, %u, ", form->opcode, form->position, form->summary);
    write_rows(form->slots, out);
    fputc('{', out);
    write_rows(form->clauses[SCOPE_FORM], out);
    write_rows(form->clauses[SCOPE_GROUP], out);
    write_rows((struct rows){row_index(compiler, compiler->clauses.count),
                             (uint16_t)compiler->table_clauses.count},
               out);
    fputs("}},\n", out);
}

/* The forms of one opcode stand together, in the order of the files. */
static void write_forms_and_opcodes(struct compiler *compiler, FILE *out)
{
    struct buffer opcodes = {.job = compiler->job};
    unsigned written = 0;
    fputs("const struct form table_forms[] = {\n", out);
    for (uint32_t opcode = 1; opcode <= compiler->opcodes.words.count; opcode++) {
        unsigned first = written;
        for (uint32_t i = 0; i < compiler->forms.count; i++) {
            if (compiler->forms.items[i].opcode == opcode) {
                write_form(compiler, &compiler->forms.items[i], out);
                written++;
            }
        }
        buffer_printf(&opcodes, "{%u, {%u, %u}},\n",
                      add_text(compiler, compiler->opcodes.words.items[opcode - 1]), first,
                      written - first);
    }
    fprintf(out, "};\nconst struct opcode_info table_opcodes[] = {{0},\n%s};\n",
            buffer_string(&opcodes));
}

static void write_modifiers(struct compiler *compiler, FILE *out)
{
    fputs("const struct modifier_info table_modifiers[] = {{0},\n", out);
    for (uint32_t i = 0; i < compiler->modifiers.words.count; i++) {
        const struct modifier_info *row = &compiler->modifier_info[i + 1];
        fprintf(out, "{%u, %u, %u},\n", add_text(compiler, compiler->modifiers.words.items[i]),
                row->order_class, row->repeatable);
    }
    fputs("};\n", out);
}

static void write_text(const struct buffer *text, FILE *out)
{
    fputs("const char table_text[] =\n", out);
    for (const char *at = text->text; at < text->text + text->length; at++) {
        fputc('"', out);
        for (; *at; at++)
            fprintf(out, *at == '\\' || *at == '?' ? "\\%c" : "%c", *at);
        fputs("\\0\"\n", out);
    }
    fputs(";\n", out);
}

void write_tables(struct compiler *compiler, FILE *out)
{
    fprintf(out, "%s#include \"isa/table.h\"\n", notice);
    write_expressions(compiler, out);
    write_slots(compiler, out);
    write_operands(compiler, out);
    fputs("const struct clause table_clauses[] = {\n", out);
    write_clauses(compiler->clauses.items, compiler->clauses.count, out);
    write_clauses(compiler->table_clauses.items, compiler->table_clauses.count, out);
    fputs("};\n", out);
    write_forms_and_opcodes(compiler, out);
    write_modifiers(compiler, out);
    write_text(&compiler->text, out);
}
