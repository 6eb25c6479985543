# // flags: -Wasm-skipped -Wasm-missing-volatile
import textwrap

import triton.language as tl
from cutlass._mlir.dialects import llvm
from cutlass.cute import arch
from llvmlite import ir

ROUND = "cvt.rni.f32.f32"
WRONG = "abs.u32 $0, $1;"  # error: instruction-type


def triton(x, mode):
    tl.inline_asm_elementwise("ex2.approx.f32 $0, $1;", "=r,r", [x], x.dtype, True, 1)
    tl.inline_asm_elementwise("ex2.aprox.f32 $0, $1;", "=r,r", [x])  # error: bad-modifier
    tl.inline_asm_elementwise(
        args=[x],
        constraints="=r, l",
        asm="""{
            .reg .b32 t;
            not.b32 t, $1;  // error: register-width "give '$1' the constraint"
            mov.b32 $0, t;
        }""",
    )
    tl.inline_asm_elementwise("not.b32 $0, $2;", "=r,r", [x])  # error: asm-operand-number "the last is $1"
    tl.inline_asm_elementwise("not.b32 $0, %1;", "=r,r", [x])  # error: asm-operand-number "like $0"
    tl.inline_asm_elementwise("{ $L: bra $L; }", "=r", [])  # error: asm-percent "'$$'"
    tl.inline_asm_elementwise("{ $$L: bra $$L; }", "=r", [])
    tl.inline_asm_elementwise("not.b32 $0, $1;", "=r,z", [x])  # error: asm-constraint
    tl.inline_asm_elementwise("not.b32 $0, $0;", "=r", [])  # warning: asm-output-read "add an input"
    tl.inline_asm_elementwise("not.b32 $0, $0;", "=r,0,~{memory}", [x])
    tl.inline_asm_elementwise("mov.u32 $0, %clock;", "=r", [], is_pure=True)  # warning: asm-missing-volatile "is_pure=False"
    tl.inline_asm_elementwise("mov.u32 $0, %clock;", "=r", [], is_pure=False)
    tl.inline_asm_elementwise("v_mov_b32 $0, $1", "=v,v", [x])
    tl.inline_asm_elementwise("s_waitcnt vmcnt(0)", "=r", [])
    tl.inline_asm_elementwise(f"cvt.{mode}.f32.f32 $0, $1;", "=r,r", [x])  # warning: asm-skipped "computed"
    tl.inline_asm_elementwise("cvt.%s.f32.f32 $0, $1;" % mode, "=r,r", [x])  # warning: asm-skipped
    tl.inline_asm_elementwise(mode, "=r,r", [x])  # warning: asm-skipped


def cute(t, x, letter):
    llvm.inline_asm(t, [x], "rcp.approx.ftz.f64 $0, $1;", "=d,f")  # error: register-width
    llvm.inline_asm(t, [x], "selp.b32 $0, 1, 0, ${1};", "=r,b")
    llvm.inline_asm(t, [x], "setp.eq.b32 $0, $1, $2;", "=b,r,n")
    llvm.inline_asm(t, [x], asm_string="ld.u32 $0, [$1 + $2];", constraints=letter, has_side_effects=True)
    llvm.inline_asm(t, [x], "cp.async.wait_group $0;", letter)
    llvm.inline_asm(t, [x], "abs.u32 $0, $1;", f"={letter},r")  # error: instruction-type
    llvm.inline_asm(t, [x], "abs.s32 $0, $1, $2;", letter)  # error: operand-count
    arch.inline_ptx("st.shared.v2.b32 [{$r0}], {{$r1}, {$r2}};", read_only_args=[x, x, x])
    arch.inline_ptx("tanh.aprox.f32 {$w0}, {$r0};", read_only_args=[x])  # error: bad-modifier


def numba(builder, kind):
    ir.InlineAsm(kind, "popc.b64 $0, $1;", "=r,r")  # error: register-width
    builder.asm(kind, "popc.b64 $0, $1;", "=r,r", [], False)  # error: register-width
    ir.InlineAsm(kind, "add $2, $0", "=r,0,r")
    ir.InlineAsm(kind, kind.text, "=r,r")


def spellings(t):
    llvm.inline_asm(t, [], ("ab" 's.u32\t' + r"$0, 1;"), "=r")  # error: instruction-type
    llvm.inline_asm(t, [], textwrap.dedent("\x61bs.u32 $0, 1;").strip(), "=r")  # error: instruction-type
    llvm.inline_asm(t, [], "abs.s32 $0, 1;" if t else "abs.u32 $0, 1;", "=r")  # error: instruction-type
    llvm.inline_asm(t, [], WRONG, "=r,r")
    llvm.inline_asm(t, [], f"{{ {ROUND} $0, $1; }}", "=f,f")
    llvm.inline_asm(t, [], f"{{ {ROUND} $0, $1; }}", "=f,h")  # error: register-width
    # llvm.inline_asm(t, [], "abs.u32 $0, 1;", "=r")
    return 'llvm.inline_asm(t, [], "abs.u32 $0, 1;", "=r")'


def variables(t, wide, lines):
    if wide:
        text = "neg.s64 $0, $1;"
        constraints = "=l,l"
    else:
        text = "neg.s32 $0, $1;"  # error: register-width
        constraints = "=r,l"
    llvm.inline_asm(t, [], text, constraints)
    text = "neg.s16 $0, $1;"
    llvm.inline_asm(t, [], text, "=h,h")
    text = "{ neg.s32 $0,"
    for line in lines:
        text += line
    llvm.inline_asm(t, [], text, "=r,r")  # warning: asm-skipped
    kind = "s64" if wide else "s32"
    llvm.inline_asm(t, [], f"neg.{kind} $0, $1;", "=r,r")


def hidden(t, WRONG):
    llvm.inline_asm(t, [], WRONG, "=r,r")  # warning: asm-skipped


def silenced(t):
    llvm.inline_asm(t, [4 // 2], "abs.u32 $0, 1;", "=r")  # fmt: skip  # ptxkit: ignore instruction-type
    # ptxkit: ignore instruction-type
    llvm.inline_asm(
        t, [], "abs.u32 $0, 1;", "=r"
    )
    llvm.inline_asm(t, [], """
        // ptxkit: ignore instruction-type
        abs.u32 $0, 1;
        min.b32 $0, 1, 1;  // error: instruction-type
        """, "=r")
    llvm.inline_asm(t, [], """
        abs.u32 $0, 1;
        """, "=r")  # ptxkit: ignore instruction-type


MODULE = b"""\
.version 8.0
.target sm_80
.entry k() { membar.gll; }  // error: bad-modifier
"""
TEMPLATE = ".version 8.0\n.target ARCH\n.entry k() { ret; }"  # warning: asm-skipped "template"
FILLED = TEMPLATE.replace("ARCH", "sm_80")
CUDA = """
__device__ void f(int y) {
    asm("abs.u32 %0, %0;\\n" : "+r"(y));  // error: instruction-type
}
"""
