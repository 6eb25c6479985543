#include "inline/fragment.h"

#include "inline/constraints.h"
#include "inline/recognize.h"
#include "inline/shared_names.h"
#include "inline/wording.h"

#include <stdio.h>

#define MEMORY "the_memory_behind_the_operands"

static void declare_shared(struct mapped_text *fragment, const struct expansion *expansion,
                           struct shared_names *shared)
{
    struct map declared = {.job = fragment->bytes.job};
    for (const char *at = expansion->text.bytes.text; *at;) {
        const char *word = at++;
        if (!is_ptx_name_byte(*word) && *word != '%' && *word != '.')
            continue;
        while (is_ptx_name_byte(*at))
            at++;
        const struct shared_name *name = find_shared_name(shared, word, (size_t)(at - word));
        if (name && name->declaration && !(*map_slot(&declared, name->key))++)
            mapped_puts(fragment, name->declaration, (struct place){name->span, PLACE_FRAME, 0});
    }
}

enum duty { DECLARE, FILL, USE_UP };

static void bind_operands(struct mapped_text *fragment, const struct asm_statement *statement,
                          const struct target *arch, enum duty duty)
{
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        enum type type =
            operand->tied ? TYPE_NONE : declared_type(statement, operand->letter, arch);
        bool fills = duty == FILL && operand->is_filled;
        bool uses_up = duty == USE_UP && operand->is_output && !operand->is_discarded;
        char name[16], line[150] = "";
        snprintf(name, sizeof name, "%c%u", sigil_of(statement), i);
        if (type && duty == DECLARE)
            snprintf(line, sizeof line, ".reg %s %s;\n", type_name(type), name);
        else if (type == TYPE_pred && fills)
            snprintf(line, sizeof line, "setp.eq.b64 %s, " MEMORY ", %u;\n", name, i);
        else if (type == TYPE_pred && uses_up)
            snprintf(line, sizeof line, "@%s st.volatile.b32 [" MEMORY "], 0;\n", name);
        else if (type && fills)
            snprintf(line, sizeof line, "ld.volatile%s %s, [" MEMORY "];\n", type_name(type), name);
        else if (type && uses_up)
            snprintf(line, sizeof line, "st.volatile%s [" MEMORY "], %s;\n", type_name(type), name);
        mapped_puts(fragment, line, (struct place){operand->constraint_span, PLACE_BINDING, i});
    }
}

struct mapped_text build_fragment(struct unit *ptx, const struct asm_statement *statement,
                                  const struct expansion *expansion, struct shared_names *shared,
                                  const struct target *arch)
{
    const struct mapped_text *body = &expansion->text;
    struct place before = {statement->keyword, PLACE_FRAME, 0};
    struct place after = {{statement->literal.end - 1, statement->literal.end}, PLACE_FRAME, 0};
    struct mapped_text fragment = {.bytes.job = ptx->job};
    mapped_puts(&fragment, ".func the_asm_statement(.reg .b64 " MEMORY ")\n{\n", before);
    if (shared)
        declare_shared(&fragment, expansion, shared);
    bind_operands(&fragment, statement, arch, DECLARE);
    bind_operands(&fragment, statement, arch, FILL);
    for (uint32_t i = 0; i <= expansion->unopened; i++)
        mapped_puts(&fragment, "{\n", before);
    mapped_join(&fragment, body);
    for (uint32_t i = 0; i <= expansion->unclosed; i++)
        mapped_puts(&fragment, "\n}", after);
    mapped_puts(&fragment, "\n", after);
    bind_operands(&fragment, statement, arch, USE_UP);
    mapped_puts(&fragment, "}\n", after);
    source_copy(&ptx->source, fragment.bytes.text, fragment.bytes.length);
    return fragment;
}

void catch_function(struct item_listener *listener, struct item *item)
{
    struct function_catcher *catcher = (struct function_catcher *)listener;
    if (item->kind == ITEM_FUNCTION && item->function->has_body && !catcher->function)
        catcher->function = item->function;
}
