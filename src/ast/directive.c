#include "ast/directive.h"

const char *directive_name(enum directive_kind kind)
{
    static const char names[][24] = {
        [DIRECTIVE_VERSION] = ".version",
        [DIRECTIVE_TARGET] = ".target",
        [DIRECTIVE_ADDRESS_SIZE] = ".address_size",
        [DIRECTIVE_FILE] = ".file",
        [DIRECTIVE_LOC] = ".loc",
        [DIRECTIVE_PRAGMA] = ".pragma",
        [DIRECTIVE_SECTION] = ".section",
        [DIRECTIVE_DWARF] = "@@DWARF",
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
        [DIRECTIVE_BLOCKSARECLUSTERS] = ".blocksareclusters",
    };
    return names[kind];
}
