/* What a reader makes of a host file: its asm statements, in one shape for every language. */
#ifndef PTXKIT_INLINE_STATEMENT_H
#define PTXKIT_INLINE_STATEMENT_H

#include "base/language.h"
#include "inline/cxx/evidence.h"

enum asm_form {
    FORM_CXX,      /* %0 */
    FORM_LLVM,     /* $0, as in the next three */
    FORM_TRITON,   /* inline_asm_elementwise */
    FORM_MLIR,     /* CuTe DSL's llvm.inline_asm */
    FORM_LLVMLITE, /* Numba's ir.InlineAsm */
    FORM_NVVM,     /* {$r0}: CuTe DSL's inline_ptx, which has no constraints */
    FORM_RUST,     /* {0} */
};

/* Beside the letters of the registers, 'n' for a constant and 'C' for text. */
enum { LETTER_UNTYPED = '?', LETTER_MEMORY = 'm' };

struct asm_operand {
    const char *constraint; /* as it is written: =r, or out(reg32) */
    const char *label;      /* the name that the template may use for it, or null */
    char letter;            /* what the constraint comes to, or 0 if no compiler takes it */
    bool is_output;
    bool is_filled;    /* the register holds the operand's value when the statement starts */
    bool is_discarded; /* an output that goes nowhere */
    uint32_t tied;     /* the output whose register this input shares, from 1 */
    uint32_t twin;     /* an earlier output to the same variable, from 1 */
    struct span constraint_span, expression_span;
    struct evidence evidence;
    const char *pasted; /* the text of an "n" or a "C", or null if it is unknown */
};

struct clobber {
    const char *name;
    struct span span;
};

/* What the code around a statement says about it. */
struct surroundings {
    bool is_device_only, is_file_scope;
    bool is_never_inlined; /* a kernel, or __noinline__ */
    bool is_conditional;   /* under #if or in a macro's argument: it may be for some GPUs only */
    bool may_be_32_bit;    /* in the #else of a test such as __LP64__ */
    bool is_clang_only;
};

struct asm_statement {
    enum asm_form form;
    struct span keyword;
    struct span closer;    /* its last parenthesis */
    struct span literal;   /* the last piece of the template */
    struct span macro_use; /* the name of the macro that it came out of, or empty */
    struct surroundings surroundings;
    bool is_volatile;
    bool may_read_memory, may_write_memory; /* by what the compiler is told */
    bool is_raw;                            /* the template has no escapes and no operands */
    bool has_unknown_operands;              /* their list is computed, and `operands` is empty */
    bool shares_text;                       /* with other readings, which a fix could break */
    uint32_t colon_count;
    struct mapped_text template;
    struct asm_operand *operands;
    uint32_t operand_count, output_count;
    struct clobber *clobbers;
    uint32_t clobber_count;
    /* Another reading, where a macro or a "C" operand has several definitions. */
    struct asm_statement *alternative;
};

/* The compiler takes a statement without outputs as volatile. */
static inline bool acts_volatile(const struct asm_statement *statement)
{
    return statement->is_volatile || !statement->output_count;
}

enum skip_reason {
    SKIP_NONE,
    SKIP_COMPUTED,
    SKIP_MACRO,
    SKIP_PARAMETER,
    SKIP_SYNTAX,
    SKIP_TOO_MANY,
    SKIP_MODULE_LEVEL,
    SKIP_OPERAND,
    SKIP_TEMPLATE,
};

struct skip {
    struct span keyword, macro_use;
    enum skip_reason reason;
};

/* A string that holds a whole PTX module, or in Python a piece of CUDA C++. */
struct embedded_file {
    enum language language;
    struct mapped_text text;
    struct span span;
    bool is_edited; /* the program formats it, or adds to it */
};

struct host_file {
    struct unit *unit;
    enum language language;
    VECTOR(struct asm_statement *) statements; /* those that can be read and hold PTX */
    VECTOR(struct asm_statement *) drafts;     /* the rest that could be, or become, PTX */
    VECTOR(struct embedded_file) files;
    VECTOR(struct skip) skips;
    /* Names that PTX may use although no statement here is seen to declare them, by stem. */
    struct map outside_names;
    bool may_hide_braces;         /* a skipped statement opens or closes one */
    bool has_offsets_in_pointers; /* it makes a C++ pointer of a .shared address */
    size_t work_left; /* macros and variables could otherwise multiply the text without bound */
};

/* False once the file's allowance is used up. */
static inline bool spend(struct host_file *file, size_t work)
{
    file->work_left = file->work_left > work ? file->work_left - work : 0;
    return file->work_left;
}

/* A copy of `start` with an empty template. */
struct asm_statement *new_asm_statement(struct host_file *file, const struct asm_statement *start);

/* Keeps a statement if it holds PTX. With a reason, its template has a GAP for what is unknown, and
 * it is kept as skipped. */
void add_asm_statement(struct host_file *file, struct asm_statement *statement,
                       enum skip_reason reason);

void allow_name(struct host_file *file, const char *text, size_t length);

#endif
