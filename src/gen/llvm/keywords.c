/* Every word of the subset. Any other is refused, so an attribute that changes the meaning of a
 * program cannot pass unseen. */
#include "base/suggest.h"
#include "gen/llvm/reader.h"
#include "grammar/llvm_parser.h"

/* clang-format off */
#define WORD(text, token, value) {text, LLVM_##token, value}
#define FLAG(text, flags) WORD(text, ATTRIBUTE, flags)
#define HINT(text) FLAG(text, 0)
#define ICMP(text, outcomes) WORD(text, PREDICATE, IN_ICMP | (outcomes))
#define FCMP(text, outcomes) WORD(text, PREDICATE, IN_FCMP | (outcomes))
#define EITHER(text, outcomes) FCMP(text, IN_ICMP | IF_UNORDERED | (outcomes))

static const struct keyword keywords[] = {
    WORD("define", DEFINE, 0), WORD("declare", DECLARE, 0), WORD("attributes", ATTRIBUTES, 0),
    WORD("source_filename", SOURCE_FILENAME, 0), WORD("target", TARGET, 0),
    WORD("triple", TRIPLE, 0), WORD("datalayout", DATALAYOUT, 0), WORD("type", TYPE, 0),
    WORD("global", VARIABLE, 0), WORD("constant", VARIABLE, IR_CONSTANT),
    WORD("metadata", METADATA, 0), WORD("distinct", DISTINCT, 0),

    WORD("void", VOID, 0), WORD("ptr", PTR, 0), WORD("label", LABEL_TYPE, 0),
    WORD("opaque", OPAQUE, 0), WORD("x", TIMES, 0),
    WORD("half", REAL_TYPE, TYPE_f16), WORD("bfloat", REAL_TYPE, TYPE_bf16),
    WORD("float", REAL_TYPE, TYPE_f32), WORD("double", REAL_TYPE, TYPE_f64),

    WORD("true", BOOLEAN, 1), WORD("false", BOOLEAN, 0), WORD("null", NULL, 0),
    WORD("zeroinitializer", BLANK, IR_ZERO), WORD("undef", BLANK, IR_UNDEFINED),
    WORD("poison", BLANK, IR_UNDEFINED), WORD("splat", SPLAT, 0),

    WORD("add", BINARY, DO_ADD), WORD("sub", BINARY, DO_SUB), WORD("mul", BINARY, DO_MUL),
    WORD("and", BINARY, DO_AND), WORD("or", BINARY, DO_OR), WORD("xor", BINARY, DO_XOR),
    WORD("shl", BINARY, DO_SHL), WORD("lshr", BINARY, DO_LSHR), WORD("ashr", BINARY, DO_ASHR),
    WORD("udiv", BINARY, DO_UDIV), WORD("urem", BINARY, DO_UREM), WORD("sdiv", BINARY, DO_SDIV),
    WORD("srem", BINARY, DO_SREM), WORD("fadd", BINARY, DO_FADD), WORD("fsub", BINARY, DO_FSUB),
    WORD("fmul", BINARY, DO_FMUL), WORD("fdiv", BINARY, DO_FDIV), WORD("frem", BINARY, DO_FREM),
    WORD("fneg", FNEG, DO_FNEG),
    WORD("trunc", CAST, DO_TRUNC), WORD("zext", CAST, DO_ZEXT), WORD("sext", CAST, DO_SEXT),
    WORD("fptrunc", CAST, DO_FPTRUNC), WORD("fpext", CAST, DO_FPEXT),
    WORD("fptoui", CAST, DO_FPTOUI), WORD("fptosi", CAST, DO_FPTOSI),
    WORD("uitofp", CAST, DO_UITOFP), WORD("sitofp", CAST, DO_SITOFP),
    WORD("ptrtoint", CAST, DO_PTRTOINT), WORD("ptrtoaddr", CAST, DO_PTRTOINT),
    WORD("inttoptr", CAST, DO_INTTOPTR), WORD("bitcast", CAST, DO_BITCAST),
    WORD("addrspacecast", CAST, DO_ADDRSPACECAST), WORD("to", TO, 0),
    WORD("icmp", COMPARE, IR_ICMP), WORD("fcmp", COMPARE, IR_FCMP),
    WORD("select", PLAIN, IR_SELECT), WORD("freeze", PLAIN, IR_FREEZE),
    WORD("extractelement", PLAIN, IR_EXTRACTELEMENT),
    WORD("insertelement", PLAIN, IR_INSERTELEMENT),
    WORD("shufflevector", PLAIN, IR_SHUFFLEVECTOR),
    WORD("extractvalue", EXTRACTVALUE, 0), WORD("insertvalue", INSERTVALUE, 0),
    WORD("phi", PHI, 0), WORD("call", CALL, 0), WORD("tail", TAIL, 0), WORD("notail", TAIL, 0),
    WORD("alloca", ALLOCA, 0), WORD("load", LOAD, 0), WORD("store", STORE, 0),
    WORD("getelementptr", GETELEMENTPTR, 0), WORD("atomicrmw", ATOMICRMW, 0),
    WORD("cmpxchg", CMPXCHG, 0), WORD("fence", FENCE, 0), WORD("br", BR, 0),
    WORD("switch", SWITCH, 0), WORD("ret", RET, 0), WORD("unreachable", UNREACHABLE, 0),

    ICMP("eq", IF_EQUAL), ICMP("ne", IF_UNEQUAL),
    ICMP("slt", AS_SIGNED | IF_LESS), ICMP("sle", AS_SIGNED | IF_LESS | IF_EQUAL),
    ICMP("sgt", AS_SIGNED | IF_GREATER), ICMP("sge", AS_SIGNED | IF_GREATER | IF_EQUAL),
    EITHER("ult", IF_LESS), EITHER("ule", IF_LESS | IF_EQUAL),
    EITHER("ugt", IF_GREATER), EITHER("uge", IF_GREATER | IF_EQUAL),
    FCMP("oeq", IF_EQUAL), FCMP("one", IF_UNEQUAL), FCMP("olt", IF_LESS),
    FCMP("ole", IF_LESS | IF_EQUAL), FCMP("ogt", IF_GREATER), FCMP("oge", IF_GREATER | IF_EQUAL),
    FCMP("ord", IF_ORDERED), FCMP("uno", IF_UNORDERED), FCMP("ueq", IF_UNORDERED | IF_EQUAL),
    FCMP("une", IF_UNORDERED | IF_UNEQUAL),

    WORD("xchg", UPDATE, DO_EXCHANGE), WORD("min", UPDATE, DO_SMIN), WORD("max", UPDATE, DO_SMAX),
    WORD("umin", UPDATE, DO_UMIN), WORD("umax", UPDATE, DO_UMAX),
    WORD("nand", UPDATE, DO_NAND), WORD("fmin", UPDATE, DO_MINNUM), WORD("fmax", UPDATE, DO_MAXNUM),
    WORD("uinc_wrap", UPDATE, DO_INCREMENT), WORD("udec_wrap", UPDATE, DO_DECREMENT),
    WORD("volatile", VOLATILE, 0), WORD("syncscope", SYNCSCOPE, 0),
    WORD("unordered", ORDERING, 0), WORD("monotonic", ORDERING, 0),
    WORD("acquire", ORDERING, IR_ACQUIRE), WORD("release", ORDERING, IR_RELEASE),
    WORD("acq_rel", ORDERING, IR_ACQUIRE | IR_RELEASE),
    WORD("seq_cst", ORDERING, IR_ACQUIRE | IR_RELEASE | IR_SEQUENTIAL),

    WORD("align", ALIGN, 0), WORD("byval", TYPED_ATTRIBUTE, IR_BYVAL),
    WORD("sret", TYPED_ATTRIBUTE, 0), FLAG("atomic", IR_ATOMIC),
    FLAG("zeroext", IR_ZEROEXT), FLAG("signext", IR_SIGNEXT), FLAG("noalias", IR_NOALIAS),
    FLAG("readonly", IR_READONLY), FLAG("afn", IR_APPROXIMATE), FLAG("fast", IR_APPROXIMATE),
    FLAG("ptx_kernel", IR_KERNEL), FLAG("internal", IR_INTERNAL), FLAG("private", IR_INTERNAL),
    FLAG("weak", IR_WEAK), FLAG("weak_odr", IR_WEAK), FLAG("linkonce", IR_WEAK),
    FLAG("linkonce_odr", IR_WEAK), FLAG("common", IR_WEAK | IR_COMMON),
    FLAG("appending", IR_APPENDING),

    /* These promise or permit something, so code that ignores them is right. */
    HINT("ptx_device"), HINT("ccc"), HINT("fastcc"), HINT("coldcc"), HINT("external"),
    HINT("dso_local"), HINT("dso_preemptable"), HINT("default"), HINT("hidden"),
    HINT("protected"), HINT("unnamed_addr"), HINT("local_unnamed_addr"),
    HINT("externally_initialized"),
    HINT("nuw"), HINT("nsw"), HINT("nusw"), HINT("exact"), HINT("disjoint"), HINT("nneg"),
    HINT("samesign"), HINT("inbounds"), HINT("nnan"), HINT("ninf"), HINT("nsz"), HINT("arcp"),
    HINT("contract"), HINT("reassoc"),
    HINT("noundef"), HINT("nonnull"), HINT("nocapture"), HINT("readnone"), HINT("writeonly"),
    HINT("writable"), HINT("returned"), HINT("immarg"), HINT("dead_on_unwind"),
    HINT("dead_on_return"), HINT("noext"), HINT("allocptr"), HINT("allocalign"),
    HINT("alwaysinline"), HINT("argmemonly"), HINT("builtin"), HINT("cold"), HINT("convergent"),
    HINT("hot"), HINT("inaccessiblememonly"), HINT("inaccessiblemem_or_argmemonly"),
    HINT("inlinehint"), HINT("minsize"), HINT("mustprogress"), HINT("nobuiltin"),
    HINT("nocallback"), HINT("nocreateundeforpoison"), HINT("nodivergencesource"),
    HINT("noduplicate"), HINT("nofree"), HINT("noimplicitfloat"), HINT("noinline"), HINT("nomerge"),
    HINT("norecurse"), HINT("noredzone"), HINT("noreturn"), HINT("nosync"), HINT("nounwind"),
    HINT("null_pointer_is_valid"), HINT("optnone"), HINT("optsize"), HINT("speculatable"),
    HINT("ssp"), HINT("uwtable"), HINT("willreturn"),
};
/* clang-format on */

void load_keywords(struct reader *reader)
{
    for (uint32_t i = 0; i < COUNT_OF(keywords); i++) {
        const char *text = keywords[i].text;
        *map_slot(&reader->keywords, read_name(reader, text, strlen(text))) = i + 1;
    }
}

const struct keyword *read_keyword(struct reader *reader, const char *text, size_t length)
{
    uint32_t place = map_get(&reader->keywords, read_name(reader, text, length));
    if (place)
        return &keywords[place - 1];
    struct suggestion suggestion = suggestion_for(text, length);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        suggestion_offer(&suggestion, keywords[i].text);
    if (suggestion.best)
        reader->context->help = SPELL(reader->context, "did you mean '%s'?", suggestion.best);
    unsupported(reader->context, "'%.*s'", (int)length, text);
}
