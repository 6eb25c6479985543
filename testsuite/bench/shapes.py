"""Inputs that are extreme in one way each. A shape is its full count and a function from a count to text."""

MILLION = 10**6
HEADER = ".version 8.7\n.target sm_90a\n.address_size 64\n"
START = (".reg .b32 %r<4>;\n.reg .b64 %rd<2>;\n.reg .pred %p, %q;\nld.param.u64 %rd1, [out];\n"
         "mov.u32 %r1, %tid.x;\nsetp.eq.u32 %p, %r1, 0;\n")
END = "\nst.global.u32 [%rd1], %r1;\nret;\n}\n"


def each(pattern, count, backwards=False):
    """The pattern once for each number, which replaces ~; ^ is the next number."""
    pattern = pattern.replace("{", "{{").replace("}", "}}").replace("~", "{0}").replace("^", "{1}")
    return "".join(pattern.format(i, i + 1) for i in range(count)[::-1 if backwards else 1])


def kernel(body, top=""):
    return f"{HEADER}{top}\n.visible .entry k(.param .u64 out)\n{{\n{START}{body}{END}"


def module(top):
    return kernel("", top)


def with_registers(count, body):
    return kernel(f".reg .b32 %x<{count + 1}>;\n.reg .pred %g<{count + 1}>;\nmov.u32 %x0, %r1;\n{body}")


def blocks_and_registers(count):
    chain = "".join(f"add.s32 %x^{i}, {f'%x^{i - 1}' if i else '%r1'}, 1;\n" for i in range(10))
    return with_registers(10 * count + 10, each(f"@%p bra L~;\n{chain}mov.b32 %r1, %x^9;\nL~:\n", count))


def ir(body, top=""):
    return f"{top}\ndefine i32 @f(i32 %v0, i1 %c, ptr %p) {{\n{body}\nret i32 %v0\n}}\n"


def cuda(body):
    return f"__global__ void k(int x) {{\n{body}\n}}\n"


SHAPES = {
    # Large and valid
    "kernels": (10**4, lambda n: HEADER + each(
        ".visible .entry k~(.param .u64 out)\n{\n" + START +
        each("@%p bra L~;\nld.global.u32 %r2, [%rd1+~0];\nmad.lo.s32 %r1, %r2, %r1, ~;\nL~:\n", 40) + END, n)),
    "blocks-and-registers": (10**5, blocks_and_registers),
    "instructions": (MILLION, lambda n: kernel("add.s32 %r1, %r1, 1;\n" * n)),
    "one-line": (MILLION, lambda n: kernel("add.s32 %r1, %r1, 1;" * n)),
    "labels": (MILLION, lambda n: kernel(each("L~:\n", n))),
    "functions": (10**5, lambda n: module(each(".func f~() { ret; }\n", n))),
    "scopes": (10**5, lambda n: kernel("{ .reg .b32 t; L: mov.b32 t, %r1; @%p bra L; }\n" * n)),
    "deep-scopes": (200, lambda n: kernel(
        "{ .reg .b32 %r<1>;\n" * 990 + "add.s32 %r1, %r1, 1;\n@%p bra L;\n" * 1000 * n + "}" * 990 + "L:")),
    "declarations": (3 * 10**5, lambda n: kernel(each(".reg .b32 a~x;\n", n))),
    "one-declaration": (3 * 10**5, lambda n: kernel(".reg .b32 " + each("a~x, ", n) + "z;")),
    "ranges": (10**5, lambda n: kernel(each(".reg .b32 a~x<2000000000>;\nmov.b32 a~x1999999999, 0;\n", n))),
    "members-then-ranges": (10**5, lambda n: kernel(each(".reg .b32 a1~;\n", n) + "{ .reg .b32 a<5>; }\n" * n)),
    "sparse-registers": (2 * 10**5, lambda n: kernel(".reg .b32 %x<2000000000>;\n" + "".join(
        f"mov.b32 %x{i << 13}, 0;\n" for i in range(n)))),
    "parameters": (10**5, lambda n: module(".func f(" + each(".param .b32 a~x, ", n) + ".param .b32 z) { ret; }")),
    "arguments": (10**5, lambda n: kernel("call f, (" + "%r1, " * n + "%r1);",
                                          ".extern .func f(" + each(".reg .b32 a~, ", n) + ".reg .b32 z);")),
    "results": (10**4, lambda n: module(".func (" + each(".reg .b32 a~, ", n) + ".reg .b32 z) f() {\n.reg .pred p;" +
                                        "@p ret;\n" * n + "}")),
    "prototypes": (10**5, lambda n: module(".extern .func f(.param .b32 a);\n" * n)),
    "call-chain": (10**5, lambda n: kernel(f"call f{n};", ".func f0() { ret; }\n" + each(".func f^() { call f~; }\n", n))),
    "kernels-sharing-calls": (3 * 10**4, lambda n: module(
        ".shared .b8 a[200000], b[200000];\n.func f0() { ret; }\n" + each(".func f^() { call f~; }\n", n) +
        each(f".entry k~() {{ call f{n}; }}\n", n))),
    "globals-backwards": (10**5, lambda n: module(each(".global .u64 g~ = g^;\n", n) + f".global .u64 g{n};")),
    "aliases": (5 * 10**4, lambda n: module(".func f() { ret; }\n" + each(".func a~();\n.alias a~, f;\n", n))),
    "initializer": (10**7, lambda n: module(".global .b8 a[] = {" + "255, " * n + "0};")),
    "float-initializer": (MILLION, lambda n: module(".global .f32 a[] = {" + "1.5e3, 0f3F800000, " * n + "0.0};")),
    "nested-initializer": (500, lambda n: module(".global .b8 a[]" + "[1]" * 900 + " = {" +
                                                 ("{" * 900 + "1" + "}" * 900 + ",") * n + "{}};")),
    "dimensions": (MILLION, lambda n: module(".global .b8 a" + "[1]" * n + ";")),
    "section": (MILLION, lambda n: module(".section .debug_info {\n" + each("L~:\n.b8 1, 2\n.b32 L~\n", n) + "}")),
    "locations": (2 * 10**5, lambda n: kernel(each(".loc ^ 1 1\nadd.s32 %r1, %r1, 1;\n", n), each('.file ^ "f~"\n', n))),
    "targets": (2 * 10**5, lambda n: module(".target sm_90a\n" * n)),
    "pragmas": (3 * 10**5, lambda n: kernel(".pragma " + '"nounroll", ' * n + '"nounroll";')),
    "comments": (MILLION, lambda n: kernel("add.s32 " + "/* c */" * n + " %r1, %r1, 1;" + "// c\n" * n)),
    "space": (10**7, lambda n: kernel(" " * n + ".reg .b32 a;" + "\n" * n + "add.s32 %r1, %r1," + " " * n + "(1);")),
    "long-names": (20, lambda n: kernel(each(".reg .b32 " + "a" * 10**6 + "~;\n", n))),
    "long-range-name": (10**6, lambda n: kernel("T: .branchtargets " + "a" * (n // 10) + f"1<{n}>;")),
    "sum": (MILLION, lambda n: kernel("mov.u32 %r1, " + "1+" * n + "1;")),
    "digits": (10**7, lambda n: kernel("mov.b64 %rd1, 0." + "1" * n + ";\nmov.b64 %rd1, " + "1" * n + ";")),

    # One large thing, met many times
    "large-then-small": (10**5, lambda n: with_registers(n, each(".reg .b32 a~;\nbra L~;\nL~:\nmov.b32 a~, %x~;\n", n)) +
                         each(".func f~() { .reg .b32 a1, b<2>; bra L1; L1: mov.b32 a1, b1; }\n", n)),
    "globals-and-functions": (10**5, lambda n: module(
        each(".global .b32 %r~, $L~;\n", n) + each(".func f~() { .reg .b32 a; L: ld.u32 a, [%r~]; bra L; }\n", n))),
    "long-function-name": (10**5, lambda n: module(
        ".func (.reg .b32 r) " + "f" * 10 * n + "() {\n.reg .pred p;\n" + each("@p ret;\nL~: @p bra L~;\n", n) + "}")),
    "long-name-in-errors": (10**5, lambda n: module(
        ".func " + "f" * 10 * n + "(.param .b32 " + "a" * 10 * n + ") {}\n.entry " + "g" * 10 * n + "() {\n.reg .b64 x;\n"
        "P: .callprototype _ (.param .b32 " + "b" * 10 * n + ");\nT: .calltargets " + "f" * 10 * n + ";\n" +
        each("call x, (x), T;\ncall x, (x), P;\ncall x, T;\nbra L~;\n", n) + "}")),
    "long-prototype": (10**5, lambda n: kernel(
        "call f, (%r1);\n" * n, ".extern .func f(" + each(".reg .b32 a~, ", n) + ".reg .b32 z);\n" + ".extern .func f();\n" * n)),
    "long-type": (10**5, lambda n: kernel(
        "add.s32 %r1, a, 1;\nld.u32 %r1, a[1];\nld.global.u32 %r1, [a+8];\n" * n,
        ".extern .global .b8 a" + "[1]" * n + ";\n" + ".extern .global .b16 a;\n" * n)),
    "long-attributes": (10**5, lambda n: module(".global " + ".attribute(.managed) " * n + ".b32 " + each("a~, ", n) + "z;")),
    "long-call-table": (10**5, lambda n: kernel(
        "call %rd1, t;\n" * n, ".func f() {}\n.global .u64 t[] = {" + "f, " * n + "f};")),
    "tuning": (10**5, lambda n: module(".entry e()\n" + '.maxntid 1\n.pragma "nounroll";\n' * n + "{}")),

    # Hard on the analyses
    "nested-loops": (5 * 10**4, lambda n: with_registers(
        n, each("L~:\nadd.s32 %x^, %x~, 1;\n", n) + each("add.s32 %x~, %x^, 1;\n@%p bra L~;\n", n, True))),
    "nested-branches": (5 * 10**4, lambda n: with_registers(
        n, each("setp.lt.u32 %g~, %x~, ~;\n@%g~ bra L~;\nadd.s32 %x^, %x~, 1;\n", n) +
        each("L~:\nadd.s32 %r1, %r1, %x^;\nbar.sync 0;\n", n, True))),
    "irreducible": (5 * 10**4, lambda n: with_registers(n, "".join(
        f"L{i}:\nadd.s32 %x{i + 1}, %x{i * 31 % n}, 1;\n@%p bra L{i * 7919 % n};\n" for i in range(n)))),
    "one-exit": (10**5, lambda n: with_registers(
        n, each("add.s32 %x^, %x~, 1;\n@%p bra L;\n", n) + "L:\n" + each("add.s32 %r1, %r1, %x~;\n", n))),
    "backward-chain": (10**5, lambda n: with_registers(
        n, "L:\n" + each("mov.b32 %x^, %x~;\n", n, True) + f"@%p bra L;\nmov.b32 %r1, %x{n};")),
    "guards": (10**5, lambda n: with_registers(
        n, each("setp.eq.u32 %g~, %r1, ~;\n@%g~ mov.b32 %r2, ~;\n", n) + each("@%g~ add.s32 %r1, %r1, %r2;\n", n))),
    "predicate-chain": (2 * 10**5, lambda n: with_registers(
        n, "mov.pred %g0, %p;\n" + each("xor.pred %g^, %g~, %p;\n@%g^ add.s32 %r1, %r1, 1;\n", n))),
    "jump-tables": (2 * 10**4, lambda n: kernel(f"T: .branchtargets L<{n}>;\n" + each("L~:\nbrx.idx %r1, T;\n", n))),
    "call-tables": (2 * 10**4, lambda n: kernel("T: .calltargets " + each("f~, ", n) + "f0;\n" + "call %rd1, T;\n" * n,
                                                each(".func f~() { ret; }\n", n))),
    "carries": (2 * 10**5, lambda n: kernel(each("@%p bra L~;\naddc.u32 %r1, %r1, 1;\nL~:\n", n))),
    "barriers": (10**5, lambda n: kernel(each(
        "st.shared.u32 [s+4], %r1;\n@%p bra L~;\nbar.sync 0;\nshfl.sync.up.b32 %r1, %r1, 1, 0, -1;\nL~:\n"
        "ld.shared.u32 %r1, [s+~0];\n", n), ".shared .align 4 .b8 s[64];")),
    "async": (5 * 10**4, lambda n: kernel(each(
        "cp.async.ca.shared.global [s], [%rd1], 4;\n@%p bra L~;\ncp.async.commit_group;\nL~:\n"
        "wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%r2, %r3}, %rd1, %rd1, 1, 1, 1, 0, 0;\n"
        "ld.shared.u32 %r1, [s];\n", n), ".shared .align 4 .b8 s[64];")),
    "pending-copies": (10**5, lambda n: kernel(
        each("cp.async.ca.shared.global [s+~00], [%rd1], 4;\ncp.async.commit_group;\n", n) +
        each("@%p bra L~;\nld.shared.u32 %r2, [t];\nL~:\n", n), ".extern .shared .align 4 .b8 s[];\n.shared .b32 t;")),
    "pending-products": (5 * 10**4, lambda n: with_registers(2 * n + 20, "wgmma.fence.sync.aligned;\n" + "".join(
        f"wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {{%x{2 * i}, %x{2 * i + 1}}}, %rd1, %rd1, 0, 1, 1, 0, 0;\n"
        f"wgmma.commit_group.sync.aligned;\n@%p bra L{i};\nL{i}:\n" for i in range(n)) +
        "wgmma.wait_group.sync.aligned 0;\n" + each("add.s32 %r1, %r1, %x~;\n", n))),
    "swizzles": (10**5, lambda n: kernel(each(
        "mad.lo.u32 %r2, %r1, ^, ~;\nxor.b32 %r2, %r2, ~;\nand.b32 %r2, %r2, 1020;\nmov.u32 %r3, s;\n"
        "add.u32 %r2, %r2, %r3;\nld.shared.u32 %r3, [%r2];\n@%p st.shared.u32 [%r2], %r3;\n", n),
        ".shared .align 4 .b8 s[1024];")),
    "mbarriers": (5 * 10**4, lambda n: kernel(each(
        "@%p mbarrier.init.shared.b64 [s], 1;\nbar.sync 0;\n@%p mbarrier.arrive.shared.b64 _, [s];\n"
        "L~:\n{ .reg .pred q; mbarrier.try_wait.parity.shared.b64 q, [s], 0; @!q bra L~; }\n", n),
        ".shared .b64 s;")),
    "loop-nests": (3000, lambda n: kernel("".join(
        "{" + each(".reg .b32 i~x;\nmov.u32 i~x, 0;\nL~:\nst.shared.u32 [s], i~x;\nbar.sync 0;\n", 30) + each(
            "add.u32 i~x, i~x, 1;\nsetp.lt.u32 %p, i~x, 3;\n@%p bra L~;\n", 30, backwards=True) + "}\n"
        for _ in range(n)), ".shared .b32 s;")),
    "cached-loads": (10**5, lambda n: kernel(f".reg .b64 %a<{n + 1}>;\ncvta.to.global.u64 %a0, %rd1;\n" + each(
        "add.s64 %a^, %a~, 8;\nst.global.u32 [%a^], %r1;\nld.global.nc.u32 %r1, [%a^+4];\n", n))),
    "warnings": (3 * 10**5, lambda n: with_registers(n, each("@%g~ add.s32 %r1, %r1, %x^;\n", n))),
    "ignores": (3 * 10**5, lambda n: with_registers(
        n, each("@%g~ add.s32 %r1, %r1, 1; // ptxkit: ignore undefined-predicate\n", n))),

    # Wrong
    "errors": (MILLION, lambda n: kernel("add.s32 %r1, %nope, 1;\n" * n)),
    "errors-on-one-line": (MILLION, lambda n: kernel("add.s32 %r1, %rd1, 1;" * n)),
    "misspelt-names": (10**5, lambda n: kernel(each(".reg .b32 name~a;\nmov.b32 name~b, 0;\n", n))),
    "misspelt-labels": (10**5, lambda n: kernel(each("name~a:\nbra name~b;\n", n))),
    "duplicates": (3 * 10**5, lambda n: kernel(".reg .b32 a;\nL:\n" * n)),
    "unknown-opcodes": (MILLION, lambda n: kernel(each("add~.s32 %r1, %r1, 1;\n", n))),
    "unknown-modifiers": (MILLION, lambda n: kernel(each("cvt.x~.s32.u32 %r1, %r1;\n", n))),
    "modifier-mixes": (2 * 10**5, lambda n: kernel("".join("ld" + "".join(
        (".global", ".v2", ".u32", ".nc", ".ca", ".weak", ".gpu", ".relaxed", ".f32", ".cs")[int(digit)]
        for digit in str(i)) + " %r1, [%rd1];\n" for i in range(n)))),
    "long-mnemonic": (MILLION, lambda n: kernel("add" + ".sat" * n + ".s32 %r1, %r1, 1;\nadd" + " .sat" * n + ";")),
    "operands": (MILLION, lambda n: kernel("add.s32 " + "%r1, " * n + "1;")),
    "vector": (MILLION, lambda n: kernel("mov.b64 %rd1, {" + "%r1, " * n + "%r1};")),
    "no-semicolons": (3 * 10**5, lambda n: kernel("add.s32 %r1, %r1, 1\n" * n)),
    "no-commas": (3 * 10**5, lambda n: kernel("add.s32 " + "%r1 " * n + ";")),
    "no-commas-in-data": (3 * 10**5, lambda n: module(".global .b8 a[] = {" + "1 " * n + "};")),
    "unclosed-functions": (10**5, lambda n: module(each(".func f~() { ret;\n", n))),
    "unclosed-vectors": (10**5, lambda n: kernel("mov.b64 %rd1, {%r1, %r1;\n" * n)),
    "unclosed-comment": (10**7, lambda n: kernel("/* " * n)),
    "extra-braces": (3 * 10**5, lambda n: kernel("ret; }\n" * n)),
    "stray-bytes": (MILLION, lambda n: kernel("\x1b`\u00a0\\;" * n)),
    "quotes": (MILLION, lambda n: kernel('"' * n + "\n" + '#;' * n)),
    "nested-scopes": (MILLION, lambda n: kernel("{" * n + "}" * n)),
    "nested-operators": (MILLION, lambda n: kernel("mov.u32 %r1, " + "-" * n + "1 ? 1 : " * n + "1;")),

    # LLVM IR
    "instructions.ll": (5 * 10**5, lambda n: ir(each("%v^ = add i32 %v~, 1\n", n))),
    "functions.ll": (10**5, lambda n: ir("", each("define void @g~() {\ncall void @g^()\nret void\n}\n", n) +
                                         f"declare void @g{n}()")),
    "loops.ll": (5 * 10**4, lambda n: ir("br label %b0\n" + each("b~:\nbr label %b^\n", n) + f"b{n}:\n" + each(
        "br i1 %c, label %b~, label %e~\ne~:\n", n, True))),
    "phi.ll": (5 * 10**4, lambda n: ir("br label %b0\n" + each("b~:\nbr i1 %c, label %end, label %b^\n", n) +
                                       f"b{n}:\nbr label %end\nend:\n%x = phi i32 " + each("[~, %b~], ", n) +
                                       f"[0, %b{n}]")),
    "switch.ll": (10**5, lambda n: ir("switch i32 %v0, label %end [" + each("i32 ~, label %b~\n", n) + "]\n" +
                                      each("b~:\nbr label %end\n", n) + "end:")),
    "pointers.ll": (2 * 10**5, lambda n: ir("%p0 = alloca i32\n" + each(
        "%p^ = getelementptr i8, ptr %p~, i32 1\nstore i8 0, ptr %p^\n", n))),
    "doubling-types.ll": (90, lambda n: ir("", "%t0 = type {}\n" + each("%t^ = type {%t~, %t~}\n", n) +
                                           f"@g = global %t{n} zeroinitializer\n"
                                           f"define void @h(ptr %p) {{\n%x = load %t{n}, ptr %p\nret void\n}}")),
    "initializer.ll": (MILLION, lambda n: ir("", f"@g = global [{n + 1} x i32] [" + "i32 7, " * n + "i32 7]")),

    # Inline asm
    "statements.cu": (10**5, lambda n: cuda('asm("add.s32 %0, %0, 1;" : "+r"(x));\n' * n)),
    "one-statement.cu": (3 * 10**5, lambda n: cuda("asm(" + '"add.s32 %0, %0, 1;"\n' * n + ': "+r"(x));')),
    "declarations.cu": (5 * 10**4, lambda n: cuda(each("int a~;\n", n) + each('asm("add.s32 %0, %0, 1;" : "+r"(a~));\n', n))),
    "shared-names.cu": (5 * 10**4, lambda n: cuda(each('asm(".reg .b32 a~;");\nasm("mov.b32 a~, b~;");\n', n))),
    "operands.cu": (10**5, lambda n: cuda('asm("' + each("mov.b32 %0, %^;", n) + '" : "=r"(x) : ' + '"r"(x), ' * n + '"r"(x));')),
    "macros.cu": (5 * 10**4, lambda n: each('#define M~ "add.s32 %0, %0, ~;"\n', n) + cuda(each('asm(M~ : "+r"(x));\n', n))),
    "doubling-macros.cu": (200, lambda n: '#define M0 "ret;"\n' + each("#define M^ M~ M~\n", n) + cuda(f"asm(M{n});\n" * n)),
    "long-macro.cu": (2 * 10**4, lambda n: "#define M " + '"ret;" ' * n + "\n" + cuda("asm(M);\n" * n)),
    "conditions.cu": (5 * 10**4, lambda n: cuda('#if __CUDA_ARCH__ >= 800\nasm("ret;");\n' * n + "#endif\n" * n)),
    "nested.cu": (5 * 10**4, lambda n: cuda('{ asm("mov.b32 %0, 1;" : "=r"((' * n + "x" + "))); }" * n)),
    "errors.cu": (5 * 10**4, lambda n: cuda('asm("add.s64 %0, %0, %1;" : "+r"(x));' * n)),
    "unclosed.cu": (10**5, lambda n: cuda('asm("ret;" : "r"(' * n)),
    "raw-strings.cu": (10**5, lambda n: cuda('asm(R"x( )y" ' * n)),
    "misspelt.cu": (2 * 10**4, lambda n: cuda(each('asm(".reg .b32 name~a;");\nasm("mov.b32 name~b, 0");\n', n))),
    "macro-uses.cu": (5 * 10**4, lambda n: '#define M(op, x) asm(#op ".s32 %0, %0;" : "+r"(x))\n' + cuda(each("M(neg~, x);\n", n))),
    "unclosed-macros.cu": (10**5, lambda n: "#define M(x) asm(x)\n#define N(x) x\n" + cuda("M( " * n + "; asm(" + "N( " * n + ");")),
    "arms.cu": (10**4, lambda n: cuda(('asm("ret;"\n' + each('#if A~\n"ret;"\n#endif\n', 5) + ");\n") * n)),
    "shared-tail.cu": (2 * 10**4, lambda n: cuda("#if A\n" + 'asm("ret;"\n#elif B\n' * n + "#endif\n" + '"ret;" ' * n + ");")),
    "modules.cu": (2 * 10**4, lambda n: each('auto m~ = ".version 8.0 .target sm_80 .entry k() { ret }";\n', n)),
    "calls.py": (5 * 10**4, lambda n: 'tl.inline_asm_elementwise("neg.s64 $0, $1;", "=r,r", [x])\n' * n),
    "nested-calls.py": (5 * 10**4, lambda n: "tl.inline_asm_elementwise(" * n + ")" * n),
    "assignments.py": (5 * 10**4, lambda n: 'a = "ret;"\ntl.inline_asm_elementwise(a, "")\n' * n),
    "long-variable.py": (2 * 10**4, lambda n: 'a = "' + "ret;" * n + '"\n' + 'tl.inline_asm_elementwise(a + a, "")\n' * n),
    "doubling-names.py": (10**4, lambda n: 'a0 = "ret;"\n' + each('a^ = f"{a~}{a~}"\ntl.inline_asm_elementwise(a^, "")\n', n)),
    "quotes.py": (10**5, lambda n: "asm\n" + 'f"{ \\""" \'' * n + "\n" + "f'''{(\n" * n),
    "calls.rs": (5 * 10**4, lambda n: 'asm!("neg.s64 {0}, {0};", inout(reg32) x);\n' * n),
    "nested-calls.rs": (5 * 10**4, lambda n: "asm!(concat!(" * n + "))" * n + "r" + "#" * n + '"' + '"#' * n),
    "operands.rs": (5 * 10**4, lambda n: 'asm!("' + each("not.b32 {a~}, 1;", n) + '", ' + each("a~ = out(reg32) x,", n) + ");"),
    "calls.ir": (5 * 10**4, lambda n: 'call i32 asm "neg.s64 $0, $1;", "=r,r"(i32 %x)\n' * n),
}


def write(name, path, scale):
    count, make = SHAPES[name]
    path.write_text(make(max(1, int(count * scale))), encoding="utf-8")
    return path
