// Each spelling is read, which the error in it shows, and the error lands on its own line.
__device__ void spellings(int x, int y)
{
    asm("ngx.s32 %0, %1;" : "=r"(y) : "r"(x));                  // error: unknown-instruction
    __asm__ __volatile__("neg.s32 %0, %1, 1;" : "=r"(y) : "r"(x)); // error: operand-count
    __asm volatile
        ("neg.s32 %0,"   /* between the pieces */
         " %1;\n\t"      // ")" in a comment
         "abs.u32 %0, %0;" // error: instruction-type
         : /* out */ "=r"(y)
         : [named] "r"(f(x, ')', ")")));
    asm("ne" "g.s" "64 %0, %1;" : "=l"(a) : "r"(b));            // error: register-width "'%1'"
    asm("\x6e" "eg\056s32\t%0,\40%1,\n%1;" : "=r"(y) : "r"(x)); // error: operand-count "neg.s32"
    asm("neg.s32 %0, \
         %2;" : "=r"(y) : "r"(x));                              // error: asm-operand-number
    asm(R"ptx({
        .pragma "nounroll"; // )" does not end it
        neg.s32 %0, %1;
        abs.u32 %0, %0; // error: instruction-type
    })ptx" : "=r"(y) : "r"(x));
    asm volatile("mov.u32 %0, %%tid.q;" : "=r"(y));             // error: vector-operand
    asm volatile("neg.s32 %0, %1" : "=r"(y) : "r"(x));          // error: missing-semicolon
    asm volatile("bar.sync 0, 32, 1;" ::: "memory");            // error: operand-count
    asm volatile("trap;");
    int big = 1'000; asm("abs.u32 %0, 1;" : "=r"(y)); char c = '"'; // error: instruction-type
}

// -----
// None of these is code.
// asm("abs.u32 %0, 1;" : "=r"(y));
/* asm("abs.u32 %0, 1;" : "=r"(y)); */
// a comment that goes on \
asm("abs.u32 %0, 1;" : "=r"(y));
const char *a = "asm(\"abs.u32 %0, 1;\")", *b = R"(asm("abs.u32 %0, 1;"))";
int wasm(const char *), c = wasm("abs.u32 %0, 1;");
#if 0
it's asm("abs.u32 %0, 1;" : "=r"(y));
#if 1
#else
asm("abs.u32 %0, 1;" : "=r"(y));
#endif
#else
asm("abs.u32 %0, 1;" : "=r"(y)); // error: instruction-type
#endif

// -----
// The host's assembly is left alone, even where it looks like PTX.
int renamed() asm("other_name");
__host__ __device__ void host(long *p, long x)
{
    asm volatile("add %1, %0; mov %0, %%rax;" : "+r"(x) : "m"(*p) : "cc", "rax");
    asm volatile("lock; xaddq %q0, %1" : "+r"(x), "+m"(*p));
    asm volatile("vadd.f32 q0, q1, q2; vcvt.f32.s32 q0, q0;");
    asm volatile("add.w %0, %0, #1;" : "+r"(x));
    asm volatile("ld.b %0, %1, 0; fence.i;" : "=r"(x) : "r"(p));
    asm volatile("" : "+r"(p) : : "memory");
    asm goto("jmp %l0" : : : : out);
}
__device__ void hip(int x)
{
    asm volatile("v_mov_b32 %0, 0; s_waitcnt vmcnt(0)" : "=v"(x));
    asm("" : "+v"(x));
    asm("mov %0, 1;" : "=r"(x)); // error: missing-modifier
}

// -----
// One mistake, one error, and no word of the function that the template is checked in.
__device__ void cut_short()
{
    asm("add.s32 %0, %1," : "=r"(y) : "r"(x));       // error: syntax "found the end of the template"
    asm("mov.b64 %0, {%1, %1;" : "=l"(y) : "r"(x));  // error: syntax "expected ',' or '}'"
    asm("mov.b64 %0, %1, %1};" : "=l"(y) : "r"(x));  // error: syntax
    asm("neg.s32 %0, %1; /* " : "=r"(y) : "r"(x));   // error: truncated
}
