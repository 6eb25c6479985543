__device__ void constraints()
{
    asm("neg.s32 %0, %1;" : "=r"(y) : "w"(x));  // error: asm-constraint "is not one that nvcc takes"
    asm("neg.s32 %0, %1;" : "=r"(y) : "rn"(x)); // warning: asm-portability
    asm("neg.s32 %0, %1;" : "=r"(y) : "0"(x));  // warning: asm-portability "'+'"
    asm("neg.s32 %0, %1;" : "=r"(y) : ""(x));   // error: asm-constraint
    asm("neg.s32 %0, %1;" : "r"(y) : "r"(x));   // error: asm-constraint "among the outputs"
    asm("neg.s32 %0, %1;" : "=r"(y) : "+r"(x)); // error: asm-constraint "among the inputs"
    asm("neg.s32 %0, 1;" : "=n"(y));            // error: asm-constraint "cannot be an output"
    asm("neg.s32 %0, 1;" : "=&r"(y) :: "cc");   // warning: asm-portability "clobber"
    asm("add.s64 %0, %0, %1;" : "+l"(y) : "r"(x)); // error: register-width "give '%1' the constraint"
    asm("add.f64 %0, %0, %1;" : "+d"(y) : "f"(x)); // error: register-width
    asm("add.f16 %0, %0, %0;" : "+r"(y));          // error: register-width
    asm("add.f32 %0, %0, %0;" : "+r"(y));
    asm("mov.b128 %0, {%1, %1};" : "=q"(y) : "l"(x));
    asm("ld.global.nc.u32 %0, [%1];" : "=r"(y) : "r"(x)); // error: address-width "the constraint"
    asm("selp.u32 %0, 1, 0, %1;" : "=r"(y) : "r"(x));     // error: predicate-type "no constraint gives"
}

__device__ void percents()
{
    asm("neg.s32 %0, %1;" : "+r"(y));               // error: asm-operand-number "the last is %0"
    asm("neg.s32 %0, %99999999999999999999;" : "+r"(y)); // error: asm-operand-number
    asm("neg.s32 %0, %0; /* %5 */" : "+r"(y));      // error: asm-operand-number "even in comments"
    asm("bar.sync %0;" ::: "memory");               // error: asm-operand-number "list the operands"
    asm("neg.s32 %0, %%3;" : "+r"(y));              // error: asm-operand-number "a single"
    asm("neg.s32 %0, %[x];" : "=r"(y) : [x] "r"(x)); // warning: asm-portability "named operands"
    asm("{ .reg .pred %p1; setp.eq.u32 %p1, %0, 0; @%p1 trap; }" :: "r"(x)); // error: asm-percent
    asm("{ .reg .pred %p1; setp.eq.u32 %p1, 1, 0; @%p1 trap; }");
    asm("{ .reg .b32 t; mov.u32 t, %%tid.x; }"); // error: asm-percent "no operands"
    asm("trap; /* 100%% */");
    asm("mov.u32 %0, %laneid;" : "=r"(y));
}

// -----
// What the C++ around an operand shows.
template <class T, int N>
__device__ void types(const T *__restrict__ p, float f, double &d, short s, unsigned long long u,
                      bool b, std::uint32_t w, T t, long l, int n)
{
    int table[4], first = 0, second;
    float *row = 0;
    asm("not.b32 %0, %0;" : "+r"(w));
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(p));      // error: asm-operand-type "a 64-bit pointer"
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(p + 4 * n)); // error: asm-operand-type
    asm("not.b32 %0, %0;" : "+r"(f));               // error: asm-operand-type "this is a float"
    asm("neg.f32 %0, %0;" : "+f"(d));               // error: asm-operand-type "this is a double"
    asm("not.b32 %0, %0;" : "+r"(s));               // error: asm-operand-type "a 16-bit integer"
    asm("not.b32 %0, %0;" : "+r"(u));               // error: asm-operand-type "a 64-bit integer"
    asm("not.b32 %0, %0;" : "+r"(b));               // error: asm-operand-type "no constraint has 8"
    asm("not.b64 %0, %0;" : "+l"(w));               // error: asm-operand-type "a 32-bit integer"
    asm("neg.f32 %0, %0;" : "+f"(second));          // error: asm-operand-type
    asm("neg.f32 %0, %0;" : "+f"(table[1]));        // error: asm-operand-type
    asm("not.b32 %0, %0;" : "+r"(*row));            // error: asm-operand-type "this is a float"
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(table));  // error: asm-operand-type "pointer"
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(&t.a[1])); // error: asm-operand-type "pointer"
    asm("not.b32 %0, %1;" : "=r"(w) : "r"((char *)t)); // error: asm-operand-type "pointer"
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(static_cast<uint16_t>(t))); // error: asm-operand-type
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(uint64_t(t)));              // error: asm-operand-type
    asm("not.b32 %0, %1;" : "=r"(w) : "r"(__cvta_generic_to_shared(p))); // error: asm-operand-type
    asm("neg.f32 %0, %1;" : "=f"(f) : "f"(1.0));    // error: asm-operand-type "this is a double"
    asm("not.b64 %0, %1;" : "=l"(u) : "l"(0));      // error: asm-operand-type
    asm("not.b32 %0, %1;" : "=r"(w) : "n"(n));      // error: asm-operand-type "a constant expression"
    for (int i = 0; i < 4; i++) {
        if (b) {
            asm("not.b32 %0, %1;" : "=r"(w) : "n"(i)); // error: asm-operand-type
        }
    }
}

template <class T, int N> __device__ void no_evidence(float f, double d, short s, T t, long l, T *p)
{
    asm("add.s32 %0, %1, %2;" : "=r"(t) : "r"(l), "n"(N));
    asm("add.s32 %0, %1, %2;" : "=r"(*p) : "r"((short)s + 1), "r"((unsigned)(size_t)p));
    asm("add.s32 %0, %1, %2;" : "=r"(p[0]) : "r"(&t == p ? 1 : 0), "r"(s + s));
    asm("neg.f32 %0, %1;" : "=f"(f) : "f"(1.5f));
    asm("not.b32 %0, %0;" : "+r"(reinterpret_cast<unsigned &>(f)));
    asm("not.b32 %0, %0;" : "+r"(*reinterpret_cast<unsigned *>(&f)));
    {
        auto f = 1;
        T a, d;
        auto [s, other] = t;
        asm("add.s32 %0, %1, %2;" : "=r"(f) : "r"(d), "r"(s));
    }
}

struct scopes {
    __device__ void before(float member) {}
    __device__ void method(int x, int y)
    {
        { float x; }
        for (short y = 0; y < 2; y++) {}
        asm("add.s32 %0, %1, %2;" : "=r"(member) : "r"(x), "r"(y));
#if WIDE
        long long z;
#else
        int z;
#endif
        asm("not.b64 %0, %0;" : "+l"(z));
    }
};

// -----
// flags: -Wall
__device__ void roles()
{
    asm("add.s32 %0, %0, %1;" : "=r"(y) : "r"(x)); // warning: asm-output-read
    asm("add.s32 %0, %0, %1;" : "+r"(y) : "r"(x));
    asm("not.b32 %0, %1; neg.s32 %0, %0;" : "=r"(y) : "r"(x));
    asm("not.b32 %1, %1;\n"                        // warning: asm-input-written
        "neg.s32 %1, %1; mov.b32 %0, %1;" : "=r"(y) : "r"(x));
    asm("mov.b64 {%0, _}, %2;"
        : "=r"(low),
          "=r"(high)                               // warning: asm-output-unwritten
        : "l"(x));
    asm("not.b32 %0, %1; // then"
        "neg.s32 %0, %0;" : "=r"(y) : "r"(x));
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mov.b32 %0, 1; }" : "=r"(y) : "r"(x)); // warning: asm-partial-output
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mov.b32 %0, 1; @!p mov.b32 %0, 2; }" : "=r"(y) : "r"(x));
    asm("add.s32 %0, %1, %1;" : "=r"(y) : "r"(a), "r"(b)); // warning: asm-unused-input "'%2'"
    asm("mov.u32 %0, %laneid;" : "=r"(y));         // warning: asm-unescaped-percent "'%%laneid'"

    // The ordinary lints, where they hold.
    asm("{ .reg .b32 t; add.s32 %0, t, 1; }" : "=r"(y)); // warning: undefined-register "'t'"
    asm("{ .reg .pred p; setp.lt.u32 p, %1, 0; selp.b32 %0, 1, 0, p; }" : "=r"(y) : "r"(x)); // warning: constant-predicate
    asm("{ .reg .pred p; setp.lt.u32 p, %1, %2; selp.b32 %0, 1, 0, p; }" : "=r"(y) : "r"(x), "n"(0));
    asm("{ .reg .pred p; setp.lt.u32 p, %0, 9; }" :: "r"(x)); // warning: unused-predicate
    asm("exit;" : "+r"(y));
}
