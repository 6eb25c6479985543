/* The directives, state spaces and attributes of declarations. The tests hold each example to the
 * version and the target beside it. */
#include "isa/explain/parts.h"

#define KERNEL(directive) ".entry k() " directive " { ret; }"
#define BODY(lines) ".entry k()\n{\n" lines "}"

const struct directive_entry directive_entries[] = {
    {".version", "MAJOR.MINOR",
     "The version of the ISA that the module is written in. It comes first, and the driver or "
     "ptxas must be at least as new.",
     0, 0, ".version 8.0\n.target sm_80"},
    {".target", "GPU{, OPTION}",
     "The oldest GPU that the module is for; it follows .version. A target that ends in 'a' runs "
     "on that GPU alone, and one in 'f' within its family. The options are debug, texmode_unified "
     "and texmode_independent.",
     0, 0, ".version 8.0\n.target sm_90a"},
    {".address_size", "32 or 64",
     "The width of generic and .global addresses. It follows .target, and today must be 64.", 23, 0,
     ".version 2.3\n.target sm_20\n.address_size 64"},
    {".entry", "NAME(PARAMETERS) { ... }",
     "Defines a kernel, which the host launches. Its parameters are in .param, and it has no "
     "result.",
     0, 0, ".entry k { ret; }"},
    {".func", "(RESULT) NAME(PARAMETERS) { ... }",
     "Defines a function that device code calls, or without a body declares one.", 0, 0,
     ".func (.reg .b32 twice) f(.reg .b32 x)\n{\n    add.s32 twice, x, x;\n    ret;\n}"},
    {".alias", "NAME, FUNCTION;",
     "Makes a declared function another name for one that the module defines.", 63, 30,
     ".func f() { ret; }\n.func g();\n.alias g, f;"},
    {".reg", "TYPE NAME;", "Declares registers. NAME<N> declares N of them, numbered from 0.", 0, 0,
     ".func f()\n{\n    .reg .b32 %r<4>;\n    mov.b32 %r3, 0;\n}"},
    {".global", "TYPE NAME;",
     "The memory that all threads and the host share, and a variable in it.", 0, 0,
     ".global .u32 counts[4] = {1, 2, 3, 4};"},
    {".const", "TYPE NAME;",
     "Memory that only the host writes, and a variable in it. A module has 64 KiB of it.", 0, 0,
     ".const .f32 weights[2] = {0.25, 0.75};"},
    {".shared", "TYPE NAME;",
     "The memory that the threads of a block share, and a variable in it. It starts unset. An "
     ".extern array without a size gets its size at launch.",
     0, 0, ".shared .align 16 .b8 tile[1024];"},
    {".local", "TYPE NAME;",
     "The memory that each thread has to itself, and a variable in it. It starts unset.", 0, 0,
     ".func f()\n{\n    .local .align 8 .b8 stack[64];\n}"},
    {".param", "TYPE NAME",
     "The parameters of a kernel or a call, which ld.param and st.param reach.", 14, 0,
     ".entry k(.param .u32 n)\n{\n    .reg .u32 %n;\n    ld.param.u32 %n, [n];\n}"},
    {".align", "BYTES",
     "Aligns a variable to a power of two. The default is the size of its element.", 0, 0,
     ".global .align 16 .b8 bytes[64];"},
    {".ptr", "{SPACE} {.align BYTES}",
     "Promises where a kernel's pointer parameter points, and how that is aligned.", 22, 0,
     ".entry k(.param .u64 .ptr .global .align 16 data) { ret; }"},
    {".attribute", "(.managed or .unified(A, B))",
     "Puts a .global variable in memory that the host reaches too, or with .unified gives it one "
     "address on every device.",
     40, 30, ".global .attribute(.managed) .u32 total;"},
    {".extern", "DECLARATION", "The variable or function is defined in another module.", 0, 0,
     ".extern .global .u32 total;"},
    {".visible", "DECLARATION", "Other modules can use the variable or function.", 0, 0,
     ".visible .global .u32 total;"},
    {".weak", "DECLARATION", "Like .visible, but another module's definition may take its place.",
     31, 0, ".weak .func f() { ret; }"},
    {".common", "DECLARATION",
     "Like .visible for a .global variable, but several modules may declare it, and the largest "
     "counts.",
     50, 0, ".common .global .u32 total;"},
    {".pragma", "\"TEXT\";",
     "A hint for ptxas. \"nounroll\" keeps loops rolled: all those of the module or the kernel, or "
     "the one at whose head it stands.",
     20, 0, ".pragma \"nounroll\";"},
    {".branchtargets", "LABEL{, LABEL};",
     "The labels that brx.idx chooses from. The list needs a label of its own.", 60, 30,
     BODY("    cases: .branchtargets A, B;\n    brx.idx 1, cases;\nA:  trap;\nB:  ret;\n")},
    {".calltargets", "FUNCTION{, FUNCTION};",
     "The functions that a call through a register may reach. The list needs a label.", 21, 20,
     ".func f() { ret; }\n" BODY("    callees: .calltargets f;\n")},
    {".callprototype", "(RESULT) _ (PARAMETERS);",
     "The parameters of a call through a register. It needs a label, which the call names.", 21, 20,
     BODY("    shape: .callprototype (.param .b32 _) _ (.param .b64 _);\n")},
    {".maxnreg", "N",
     "The most registers that a thread of the kernel may use. What does not fit is spilt.", 13, 0,
     ".entry k .maxnreg 64 { ret; }"},
    {".maxntid", "X{, Y{, Z}}",
     "The kernel's blocks have at most X*Y*Z threads, and a launch with more fails. CUDA's "
     "__launch_bounds__ gives it.",
     13, 0, ".entry k .maxntid 256 { ret; }"},
    {".reqntid", "X{, Y{, Z}}",
     "The kernel's blocks have exactly this size, and a launch with another fails. It excludes "
     ".maxntid.",
     21, 0, KERNEL(".reqntid 16, 16")},
    {".minnctapersm", "N",
     "Asks ptxas to use few enough registers for N blocks to share a multiprocessor. It goes with "
     ".maxntid or .reqntid.",
     20, 0, KERNEL(".maxntid 256 .minnctapersm 2")},
    {".maxnctapersm", "N", "The name of .minnctapersm before .version 2.1.", 13, 0,
     ".entry k .maxntid 256 .maxnctapersm 2 { ret; }"},
    {".noreturn", "", "The function never returns. It can have no result.", 64, 30,
     ".func stop() .noreturn { trap; }"},
    {".abi_preserve", "N", "How many general registers the function keeps for its caller.", 90, 80,
     ".func f() .abi_preserve 8 { ret; }"},
    {".abi_preserve_control", "N", "How many control registers the function keeps for its caller.",
     90, 80, ".func f() .abi_preserve_control 4 { ret; }"},
    {".reqnctapercluster", "X{, Y{, Z}}",
     "The kernel's clusters have exactly this size in blocks. CUDA's __cluster_dims__ gives it.",
     78, 90, KERNEL(".reqnctapercluster 2, 1, 1")},
    {".explicitcluster", "", "The kernel must be launched with a cluster size.", 78, 90,
     KERNEL(".explicitcluster")},
    {".maxclusterrank", "N",
     "The kernel's clusters have at most N blocks. It excludes .reqnctapercluster.", 78, 90,
     KERNEL(".maxclusterrank 8")},
    {".blocksareclusters", "",
     "The grid of the kernel's launch counts clusters, not blocks. It goes with .reqntid and "
     ".reqnctapercluster.",
     90, 90, KERNEL(".reqntid 128 .reqnctapercluster 2 .blocksareclusters")},
    {".minperctamemory", "BYTES",
     "Asks for memory for each block of the kernel, which %perctamemoryoffset and "
     "%perctamemorysize describe.",
     94, 80, KERNEL(".minperctamemory 1024")},
    {".local_maxnreg", "N", "The most registers that this function may use.", 88, 0,
     ".func f() .local_maxnreg 64 { ret; }"},
    {".language", "N", "Records the language that the function was compiled from.", 92, 0,
     KERNEL(".language 3")},
    {".file", "NUMBER \"PATH\"{, TIME, SIZE}",
     "Gives a source file the number by which .loc names it.", 0, 0, ".file 1 \"saxpy.cu\""},
    {".loc_intermediate", "FILE LINE COLUMN",
     "The place of the instructions that follow in the compiler's intermediate text.", 94, 0,
     ".file 1 \"saxpy.ir\"\n.func f()\n{\n    .loc_intermediate 1 20 5\n    ret;\n}"},
    {".loc", "FILE LINE COLUMN", "The source position of the instructions that follow.", 0, 0,
     ".file 1 \"saxpy.cu\"\n.func f()\n{\n    .loc 1 20 5\n    ret;\n}"},
    {".section", "NAME { ... }",
     "DWARF data for the debugger, as lists of .b8, .b16, .b32 and .b64 values.", 20, 0,
     ".section .debug_str\n{\n    .b8 102, 0\n}"},
};

const size_t directive_entry_count = COUNT_OF(directive_entries);

bool explain_directive(const char *name, struct buffer *out)
{
    struct arena arena = {.job = out->job};
    for (const struct directive_entry *entry = directive_entries;
         entry < directive_entries + directive_entry_count; entry++) {
        if (strcmp(entry->name + 1, name + (*name == '.')) != 0)
            continue;
        put_text(out, 4, "%s %s", entry->name, entry->arguments);
        buffer_putc(out, '\n');
        put_text(out, 0, "%s", entry->summary);
        put_needs(&arena, gate_from(entry->version, entry->sm), out);
        put_example(entry->example, out);
        return true;
    }
    return false;
}
