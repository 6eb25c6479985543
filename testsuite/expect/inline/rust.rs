// flags: -Wall -Wasm-skipped
use core::arch::{asm, global_asm};

pub unsafe fn operands<'a>(x: u32, wide: u64, p: &'a mut u32) {
    asm!("mov.u32 {}, %laneid;", out(reg32) y);
    asm!("mov.u32 {}, %lane_id;", out(reg32) y); // error: asm-undeclared-name
    asm!(
        "{{",
        ".reg .b32 t; // each string is a line",
        "not.b32 t, {wide};", // error: register-width "'{wide}'"
        "add.s32 {0}, t, {n};",
        "}}",
        lateout(reg32) y, wide = in(reg64) wide, n = const 4,
    );
    asm!("add.s32 {1}, {0}, {1};", in(reg32) x, inout(reg32) x => y);
    asm!("add.s32 {y}, {y}, 1;", y = out(reg32) y); // warning: asm-output-read "inout(reg32)"
    asm!("not.b32 {0}, {0};", in(reg32) x); // warning: asm-input-written
    asm!("not.b32 {0}, {z};", out(reg32) y); // error: asm-operand-number
    asm!("mov.b64 {}, {{{}, {}}};", out(reg64) w, in(reg32) f::<A, B>(x), in(reg32) x);
    asm!("mov.b64 {0}, {{1}, {2}};", out(reg64) w, in(reg32) x, in(reg32) x); // error: asm-percent "twice"
    asm!("mov.u64 {}, {};", out(reg64) w, sym TABLE);
    asm!("cp.async.wait_group {};", const N + 1);
    asm!("{ .reg .b32 t; abs.u32 t, 1; }", options(raw)); // error: instruction-type
    asm!("st.u32 [{}], 1;", in(reg64) p, options(nostack, readonly)); // warning: asm-missing-clobber "'readonly'"
    asm!("ld.u32 {}, [{}];", out(reg32) y, in(reg64) p, options(readonly));
    asm!("mov.u32 {}, %clock;", out(reg32) y, options(pure, nomem)); // warning: asm-missing-volatile "'pure'"
}

pub unsafe fn spellings() {
    let quote = '"'; /* a /* nested */ asm!("abs.u32 {}, 1;", out(reg32) y); */
    asm!(r#".pragma "nounroll"; abs.u32 {}, 1;"#, out(reg32) y); // error: instruction-type
    asm!(concat!("abs", ".u", 32, " {}, 1;"), out(reg32) y); // error: instruction-type
    asm!("ab\
          s.s32 {}, \x31;", out(reg32) y);
    asm!(concat!(stringify!($op), " {}, 1;"), out(reg32) y); // warning: asm-skipped "computed"
    asm!("abs.u32 {}, 1;", out($class) y); // error: instruction-type
    asm!("abs.u32 {}, 1;", out(reg32) y); // ptxkit: ignore instruction-type
}

pub unsafe fn other_processors() {
    asm!("add {0}, {1}", inout(reg) x, in(reg) y);
    asm!("cpuid", inout("eax") a);
    asm!("1: subs {0}, {0}, #1; b.ne 1b", inout(reg) n);
    global_asm!(".globl start", "start: ret");
}

const MODULE: &str = r#"
.version 8.0
.target sm_80
.entry k() { membar.gll; } // error: bad-modifier
"#;
