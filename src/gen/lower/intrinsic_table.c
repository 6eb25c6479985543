#include "gen/lower/intrinsic.h"

#include "base/job.h"

#include <stdbool.h>
#include <string.h>

/* clang-format off */
#define IGNORED(name) {name, "v*", BY_IGNORING, DO_NOTHING, NULL}
#define LANES(name, shape, operation) {name, shape, BY_OPERATION, DO_##operation, NULL}
#define SPECIAL(name, shape, method, operation) {name, shape, BY_##method, DO_##operation, NULL}
#define CHECKED(name, operation) SPECIAL(name ".with.overflow", "OII", OVERFLOW, operation)
#define REDUCE(name, shape, operation) SPECIAL("vector.reduce." name, shape, REDUCTION, operation)
#define PTX(name, shape, mnemonic) {name, shape, BY_INSTRUCTION, DO_NOTHING, mnemonic}
#define WARP(name, shape, mnemonic) {name, shape, BY_WARP_FUNCTION, DO_NOTHING, mnemonic}
#define ROUNDED(mode) \
    PTX("nvvm.add." #mode ".f", "sss", "add." #mode ".f32"), \
    PTX("nvvm.mul." #mode ".f", "sss", "mul." #mode ".f32"), \
    PTX("nvvm.div." #mode ".f", "sss", "div." #mode ".f32"), \
    PTX("nvvm.fma." #mode ".f", "ssss", "fma." #mode ".f32"), \
    PTX("nvvm.f2i." #mode, "ws", "cvt." #mode "i.s32.f32"), \
    PTX("nvvm.f2ui." #mode, "ws", "cvt." #mode "i.u32.f32"), \
    PTX("nvvm.d2i." #mode, "wd", "cvt." #mode "i.s32.f64"), \
    PTX("nvvm.i2f." #mode, "sw", "cvt." #mode ".f32.s32"), \
    PTX("nvvm.ui2f." #mode, "sw", "cvt." #mode ".f32.u32"), \
    PTX("nvvm.d2f." #mode, "sd", "cvt." #mode ".f32.f64")

static const struct intrinsic intrinsics[] = {
    IGNORED("assume"), IGNORED("lifetime.start"), IGNORED("lifetime.end"), IGNORED("dbg.value"),
    IGNORED("dbg.declare"), IGNORED("dbg.label"), IGNORED("donothing"), IGNORED("sideeffect"),
    IGNORED("prefetch"), IGNORED("experimental.noalias.scope.decl"),
    SPECIAL("expect", "III", PASSING, NOTHING),
    SPECIAL("memcpy", "vppn*", COPYING, NOTHING),
    SPECIAL("memcpy.inline", "vppn*", COPYING, NOTHING),
    SPECIAL("memmove", "vppn*", COPYING, EXCHANGE), SPECIAL("memset", "vpcn*", FILLING, NOTHING),
    SPECIAL("memset.inline", "vpcn*", FILLING, NOTHING),

    LANES("smin", "III", SMIN), LANES("smax", "III", SMAX), LANES("umin", "III", UMIN),
    LANES("umax", "III", UMAX), LANES("abs", "IIb", ABS), LANES("fshl", "IIII", FSHL),
    LANES("fshr", "IIII", FSHR), LANES("ctpop", "II", CTPOP), LANES("ctlz", "II*", CTLZ),
    LANES("cttz", "II*", CTTZ), LANES("bswap", "II", BSWAP), LANES("bitreverse", "II", BITREVERSE),
    LANES("uadd.sat", "III", UADD), LANES("usub.sat", "III", USUB), LANES("sadd.sat", "III", SADD),
    LANES("ssub.sat", "III", SSUB),
    CHECKED("uadd", UADD), CHECKED("usub", USUB), CHECKED("umul", UMUL), CHECKED("sadd", SADD),
    CHECKED("ssub", SSUB), CHECKED("smul", SMUL),
    SPECIAL("scmp", "iII", ORDERING, SMIN), SPECIAL("ucmp", "iII", ORDERING, UMIN),

    LANES("fma", "FFFF", FMA), LANES("fmuladd", "FFFF", FMULADD), LANES("sqrt", "FF", SQRT),
    LANES("fabs", "FF", FABS), LANES("copysign", "FFF", COPYSIGN),
    LANES("minnum", "FFF", MINNUM), LANES("maxnum", "FFF", MAXNUM),
    LANES("minimumnum", "FFF", MINNUM), LANES("maximumnum", "FFF", MAXNUM),
    LANES("minimum", "FFF", MINIMUM), LANES("maximum", "FFF", MAXIMUM),
    LANES("floor", "FF", FLOOR), LANES("ceil", "FF", CEIL), LANES("trunc", "FF", FTRUNC),
    LANES("rint", "FF", RINT), LANES("nearbyint", "FF", RINT), LANES("roundeven", "FF", RINT),
    LANES("round", "FF", ROUND), LANES("ldexp", "FFi", LDEXP), LANES("powi", "FFw", POWI),
    LANES("pow", "FFF", POW), LANES("exp", "FF", EXP), LANES("exp2", "FF", EXP2),
    LANES("exp10", "FF", EXP10), LANES("log", "FF", LOG), LANES("log2", "FF", LOG2),
    LANES("log10", "FF", LOG10), LANES("sin", "FF", SIN), LANES("cos", "FF", COS),
    SPECIAL("lrint", "iF", ROUNDING, RINT), SPECIAL("llrint", "iF", ROUNDING, RINT),
    SPECIAL("lround", "iF", ROUNDING, ROUND), SPECIAL("llround", "iF", ROUNDING, ROUND),
    SPECIAL("fptosi.sat", "iF", SATURATING, FPTOSI),
    SPECIAL("fptoui.sat", "iF", SATURATING, FPTOUI),
    SPECIAL("is.fpclass", "iFw", CLASSIFYING, NOTHING), SPECIAL("frexp", "XF", SPLITTING, NOTHING),
    SPECIAL("modf", "PF", SPLITTING, FTRUNC),

    REDUCE("add", "eI", ADD), REDUCE("mul", "eI", MUL), REDUCE("and", "eI", AND),
    REDUCE("or", "eI", OR), REDUCE("xor", "eI", XOR), REDUCE("smin", "eI", SMIN),
    REDUCE("smax", "eI", SMAX), REDUCE("umin", "eI", UMIN), REDUCE("umax", "eI", UMAX),
    REDUCE("fadd", "eeF", FADD), REDUCE("fmul", "eeF", FMUL), REDUCE("fmin", "eF", MINNUM),
    REDUCE("fmax", "eF", MAXNUM), REDUCE("fminimum", "eF", MINIMUM),
    REDUCE("fmaximum", "eF", MAXIMUM),

    PTX("trap", "v", "trap"), PTX("debugtrap", "v", "brkpt"), PTX("nvvm.exit", "v", "exit"),
    PTX("ptx.bar.sync", "vw", "bar.sync"), PTX("nvvm.bar.sync", "vw", "bar.sync"),
    PTX("nvvm.barrier0", "v", "bar.sync"), PTX("cuda.syncthreads", "v", "bar.sync"),
    PTX("nvvm.barrier.cta.sync.aligned.all", "vw", "bar.sync"),
    PTX("nvvm.barrier.cta.sync.aligned.count", "vww", "bar.sync"),
    PTX("nvvm.barrier.cta.sync.all", "vw", "barrier.sync"),
    PTX("nvvm.barrier.cta.sync.count", "vww", "barrier.sync"),
    PTX("nvvm.barrier.cta.red.popc.aligned.all", "wwb", "bar.red.popc.u32"),
    PTX("nvvm.barrier.cta.red.and.aligned.all", "bwb", "bar.red.and.pred"),
    PTX("nvvm.barrier.cta.red.or.aligned.all", "bwb", "bar.red.or.pred"),
    PTX("nvvm.bar.warp.sync", "vw", "bar.warp.sync"), PTX("nvvm.membar.cta", "v", "membar.cta"),
    PTX("nvvm.membar.gl", "v", "membar.gl"), PTX("nvvm.membar.sys", "v", "membar.sys"),
    PTX("nvvm.activemask", "w", "activemask.b32"),
    WARP("nvvm.match.any.sync", "www", "match.any.sync.b32"),
    PTX("nvvm.redux.sync.add", "www", "redux.sync.add.s32"),
    PTX("nvvm.redux.sync.min", "www", "redux.sync.min.s32"),
    PTX("nvvm.redux.sync.max", "www", "redux.sync.max.s32"),
    WARP("nvvm.shfl.sync.up", "WwWww", "shfl.sync.up.b32"),
    WARP("nvvm.shfl.sync.down", "WwWww", "shfl.sync.down.b32"),
    WARP("nvvm.shfl.sync.bfly", "WwWww", "shfl.sync.bfly.b32"),
    WARP("nvvm.shfl.sync.idx", "WwWww", "shfl.sync.idx.b32"),
    WARP("nvvm.vote.all.sync", "bwb", "vote.sync.all.pred"),
    WARP("nvvm.vote.any.sync", "bwb", "vote.sync.any.pred"),
    WARP("nvvm.vote.uni.sync", "bwb", "vote.sync.uni.pred"),
    WARP("nvvm.vote.ballot.sync", "wwb", "vote.sync.ballot.b32"),

    PTX("nvvm.prmt", "wwww", "prmt.b32"), PTX("nvvm.sad.i", "wwww", "sad.s32"),
    PTX("nvvm.sad.ui", "wwww", "sad.u32"), PTX("nvvm.mul24.i", "www", "mul24.lo.s32"),
    PTX("nvvm.mul24.ui", "www", "mul24.lo.u32"), PTX("nvvm.mulhi.i", "www", "mul.hi.s32"),
    PTX("nvvm.mulhi.ui", "www", "mul.hi.u32"), PTX("nvvm.mulhi.ll", "lll", "mul.hi.s64"),
    PTX("nvvm.mulhi.ull", "lll", "mul.hi.u64"), PTX("nvvm.saturate.f", "ss", "cvt.sat.f32.f32"),
    PTX("nvvm.fmin.f", "sss", "min.f32"), PTX("nvvm.fmax.f", "sss", "max.f32"),
    PTX("nvvm.sqrt.rn.f", "ss", "sqrt.rn.f32"), PTX("nvvm.rcp.rn.f", "ss", "rcp.rn.f32"),
    PTX("nvvm.sqrt.approx.f", "ss", "sqrt.approx.f32"),
    PTX("nvvm.div.approx.f", "sss", "div.approx.f32"),
    PTX("nvvm.rsqrt.approx.f", "ss", "rsqrt.approx.f32"),
    PTX("nvvm.ex2.approx", "ss", "ex2.approx.f32"),
    PTX("nvvm.ex2.approx.f", "ss", "ex2.approx.f32"),
    PTX("nvvm.lg2.approx.f", "ss", "lg2.approx.f32"),
    PTX("nvvm.sin.approx.f", "ss", "sin.approx.f32"),
    PTX("nvvm.cos.approx.f", "ss", "cos.approx.f32"),
    ROUNDED(rn), ROUNDED(rz), ROUNDED(rm), ROUNDED(rp),
};
/* clang-format on */

/* ".i32", ".v4f16", ".p0i8", ".bf16" */
static bool names_types(const char *text)
{
    while (*text == '.') {
        size_t letters = strspn(text + 1, "ivpfb"), length = strspn(text + 1, "ivpfb0123456789");
        if (!letters || letters == length)
            return false;
        text += 1 + length;
    }
    return !*text;
}

const struct intrinsic *find_intrinsic(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        size_t length = strlen(intrinsics[i].name);
        if (!strncmp(name, intrinsics[i].name, length) && names_types(name + length))
            return &intrinsics[i];
    }
    return NULL;
}
