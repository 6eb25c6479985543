#include "ast/directive.h"

const char *directive_name(enum directive_kind kind)
{
    static const char names[][32] = {
        [DIRECTIVE_VERSION] = ".version",
        [DIRECTIVE_TARGET] = ".target",
        [DIRECTIVE_ADDRESS_SIZE] = ".address_size",
        [DIRECTIVE_FILE] = ".file",
        [DIRECTIVE_LOC] = ".loc",
        [DIRECTIVE_LOC_INTERMEDIATE] = ".loc_intermediate",
        [DIRECTIVE_PRAGMA] = ".pragma",
        [DIRECTIVE_SECTION] = ".section",
        [DIRECTIVE_DWARF] = "@@DWARF",
        [DIRECTIVE_SOURCE_SECTION] = ".nv_intermediate_source_section",
        [DIRECTIVE_CODE_BLOCK] = ".code_block",
        [DIRECTIVE_METADATA_SECTION] = ".metadata_section",
        [DIRECTIVE_METADATA] = ".metadata",
        [DIRECTIVE_ALIAS] = ".alias",
        [DIRECTIVE_BRANCHTARGETS] = ".branchtargets",
        [DIRECTIVE_CALLTARGETS] = ".calltargets",
        [DIRECTIVE_CALLPROTOTYPE] = ".callprototype",
        [DIRECTIVE_MAXNREG] = ".maxnreg",
        [DIRECTIVE_MAXNTID] = ".maxntid",
        [DIRECTIVE_REQNTID] = ".reqntid",
        [DIRECTIVE_MINNCTAPERSM] = ".minnctapersm",
        [DIRECTIVE_MAXNCTAPERSM] = ".maxnctapersm",
        [DIRECTIVE_NORETURN] = ".noreturn",
        [DIRECTIVE_ABI_PRESERVE] = ".abi_preserve",
        [DIRECTIVE_ABI_PRESERVE_CONTROL] = ".abi_preserve_control",
        [DIRECTIVE_REQNCTAPERCLUSTER] = ".reqnctapercluster",
        [DIRECTIVE_EXPLICITCLUSTER] = ".explicitcluster",
        [DIRECTIVE_MAXCLUSTERRANK] = ".maxclusterrank",
        [DIRECTIVE_MINPERCTAMEMORY] = ".minperctamemory",
        [DIRECTIVE_BLOCKSARECLUSTERS] = ".blocksareclusters",
        [DIRECTIVE_LOCAL_MAXNREG] = ".local_maxnreg",
        [DIRECTIVE_LANGUAGE] = ".language",
    };
    return names[kind];
}

const char *language_name(uint64_t code)
{
    static const char names[LANGUAGE_COUNT][16] = {
        "unknown",       "",        "",     "ptx", "nvvm", "cuda c++", "cuda c++ tile", "tile ir",
        "python-cutile", "fortran", "optix"};
    return code < LANGUAGE_COUNT && *names[code] ? names[code] : NULL;
}
