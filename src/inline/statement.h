/* The asm statements of a C++ file, as they are written. */
#ifndef PTXKIT_INLINE_STATEMENT_H
#define PTXKIT_INLINE_STATEMENT_H

#include "inline/evidence.h"
#include "inline/mapped_text.h"

struct asm_operand {
    const char *constraint;
    char letter; /* the constraint's last */
    bool is_output;
    struct span constraint_span, expression_span;
    struct evidence evidence;
    const char *pasted; /* the text of an "n" or a "C", or null if it is unknown */
};

/* What the code around a statement says about it. */
struct surroundings {
    bool is_device_only, is_file_scope;
    bool is_never_inlined; /* a kernel, or __noinline__ */
    bool is_conditional;   /* under #if or in a macro's argument: it may be for some GPUs only */
    bool may_be_32_bit;    /* in the #else of a test such as __LP64__ */
};

struct asm_statement {
    struct span keyword;
    struct span closer;  /* its last parenthesis */
    struct span literal; /* the last piece of the template */
    struct span cc_clobber;
    struct surroundings surroundings;
    bool is_volatile, clobbers_memory, has_clobbers;
    uint32_t colon_count;
    struct mapped_text template;
    struct asm_operand *operands;
    uint32_t operand_count, output_count;
    /* Another reading, where a macro or a "C" operand has several definitions. */
    struct asm_statement *alternative;
};

/* The compiler takes a statement without outputs as volatile. */
static inline bool acts_volatile(const struct asm_statement *statement)
{
    return statement->is_volatile || !statement->output_count;
}

struct asm_file {
    struct cxx_file cxx;
    VECTOR(struct asm_statement *) statements; /* those that can be read and hold PTX */
    uint32_t skipped;
    /* Names that PTX may use although no statement here is seen to declare them, by stem. */
    struct map outside_names;
    bool may_hide_braces; /* a skipped statement opens or closes one */
};

void find_statements(struct asm_file *file);

#endif
