"""What the sanitizer grants the code of GCC's OpenMP, and only that."""

from kit import HEADER, KernelTest

MARK = ".shared .u32 __nvptx_uni[32];"
USE = "mov.u32 %r9, __nvptx_uni;"
INCREMENT = "ld.u32 %r0, [%a0]; add.u32 %r0, %r0, 1; st.u32 [%a0], %r0;"

LOCKING = ".extern .func lock(); .extern .func unlock(); .extern .func meet();"
RUNTIME = (
    HEADER.format(target="sm_30")
    + """.global .u32 held;
    .visible .func lock() {
        .reg .b32 %r; .reg .pred %first, %p;
        mov.u32 %r, %laneid; setp.eq.u32 %first, %r, 0;
    L:  @%first atom.global.exch.b32 %r, [held], 1; @%first membar.sys;
        shfl.sync.idx.b32 %r, %r, 0, 31, -1; setp.ne.u32 %p, %r, 0; @%p bra L; ret; }
    .visible .func unlock() { membar.sys; st.global.u32 [held], 0; ret; }
    .visible .func meet() { bar.sync 0; ret; }"""
)


class UniformSimt(KernelTest):
    def test_a_warp_is_one_thread(self):
        self.gives(USE + INCREMENT, [1], top=MARK)
        self.finds("data-race", INCREMENT)

    def test_warps_still_race(self):
        self.finds("data-race", USE + INCREMENT, top=MARK, block=64)

    def test_the_runtime_unlocks_with_a_plain_store(self):
        body = "call lock;" + INCREMENT + "call unlock;"
        self.gives(USE + body, [4], top=MARK + LOCKING, block=64, grid=2, others=[RUNTIME])
        self.finds("data-race", body, "'held'", top=LOCKING, block=64, others=[RUNTIME])

    def test_the_runtime_meets_from_different_instructions(self):
        body = "setp.lt.u32 %p0, %t, 32; @%p0 bra OWN; call meet; ret; OWN: bar.sync 0;"
        self.clean(USE + body, top=MARK + LOCKING, block=64, others=[RUNTIME])
        self.finds("divergent-barrier", body, top=LOCKING, block=64, others=[RUNTIME])
