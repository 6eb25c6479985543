"""What kernels compute: control flow, calls, state spaces and the threads' cooperation."""

import math

from kit import HEADER, KernelTest, at, get, put, wait

FACTORIAL = """
.func (.reg .b32 f) factorial(.reg .b32 n)
{
    .reg .pred small; .reg .b32 less;
    mov.u32 f, 1; setp.lt.u32 small, n, 2; @small ret;
    sub.u32 less, n, 1; call (f), factorial, (less); mul.lo.u32 f, f, n; ret;
}
"""
HEAP = """
.extern .func (.param .b64 p) malloc(.param .b64 size);
.extern .func free(.param .b64 p);
"""
MALLOC = "{ .param .b64 n, p; st.param.b64 [n], 8; call (p), malloc, (n); ld.param.b64 %d0, [p]; }\n"
FREE = "{ .param .b64 p; st.param.b64 [p], %d0; call free, (p); }\n"


class ControlFlow(KernelTest):
    def test_lanes_leave_a_loop_at_different_trips(self):
        body = """mov.u32 %r0, 0; mov.u32 %r1, 0;
            L: add.u32 %r0, %r0, %r1; add.u32 %r1, %r1, 1; setp.le.u32 %p0, %r1, %t; @%p0 bra L;"""
        self.gives(body + put("%r0"), [t * (t + 1) // 2 for t in range(70)], block=70)

    def test_lanes_meet_again_after_a_block_that_lies_at_the_end(self):
        body = f"""setp.lt.u32 %p0, %t, 5; @%p0 bra COLD;
            BACK: activemask.b32 %r0; {put("%r0")} ret;
            COLD: add.u32 %r1, %t, 1; bra BACK;"""
        self.gives(body, [-1] * 32)

    def test_indexed_branch(self):
        body = """rem.u32 %r0, %t, 3; list: .branchtargets A, B, C; brx.idx %r0, list;
            A: mov.u32 %r1, 10; bra E; B: mov.u32 %r1, 20; bra E; C: mov.u32 %r1, 30; E:"""
        self.gives(body + put("%r1"), [10, 20, 30] * 10)

    def test_recursion_to_a_different_depth_in_each_lane(self):
        body = "call (%r0), factorial, (%t);" + put("%r0")
        self.gives(body, [math.factorial(t) for t in range(32)], top=FACTORIAL)

    def test_calls_through_a_table(self):
        top = f"""{FACTORIAL} .func (.reg .b32 f) twice(.reg .b32 n) {{ add.u32 f, n, n; ret; }}
            .global .u64 table[2] = {{factorial, twice}};"""
        body = """and.b32 %r1, %t, 1; mov.u64 %d0, table; mad.wide.u32 %d0, %r1, 8, %d0;
            ld.global.u64 %d1, [%d0]; f: .callprototype (.reg .b32 _) _ (.reg .b32 _);
            call (%r0), %d1, (%t), f;"""
        self.gives(body + put("%r0"), [1, 2, 2, 6, 24, 10], top=top)

    def test_a_struct_is_passed_and_returned_by_value(self):
        top = """.func (.param .align 4 .b8 out[8]) swap(.param .align 4 .b8 in[8]) { .reg .b32 x, y;
            ld.param.b32 x, [in]; ld.param.b32 y, [in+4];
            st.param.b32 [out], y; st.param.b32 [out+4], x; ret; }"""
        body = """.param .align 4 .b8 x[8], y[8]; st.param.b32 [x], 7; st.param.b32 [x+4], %t;
            call (y), swap, (x); ld.param.b32 %r0, [y]; ld.param.b32 %r1, [y+4];
            mad.lo.u32 %r0, %r0, 10, %r1;"""
        self.gives(body + put("%r0"), [10 * t + 7 for t in range(32)], top=top)

    def test_a_barrier_inside_a_function(self):
        top = ".shared .u32 s[64]; .func meet() { bar.sync 0; ret; }"
        body = f"""{at("%r0", "s")} st.shared.u32 [%r0], %t; call meet;
            sub.u32 %r1, 63, %t; {at("%r0", "s", "%r1")} ld.shared.u32 %r2, [%r0];"""
        self.gives(body + put("%r2"), range(63, -1, -1), top=top, block=64)

    def test_files_are_linked_and_a_definition_beats_a_weak_one(self):
        header = HEADER.format(target="sm_90")
        function = ".func (.reg .b32 r) f() {{ ld.global.u32 r, [v]; add.u32 r, r, {}; ret; }}"
        others = [
            f"{header}.extern .global .u32 v;\n.weak {function.format(1)}",
            f"{header}.visible .global .u32 v = 40;\n.visible {function.format(2)}",
        ]
        top = ".extern .func (.reg .b32 r) f();"
        self.gives("call (%r0), f;" + put("%r0"), [42], top=top, others=others)


class Memory(KernelTest):
    def test_initializers(self):
        top = """.const .u16 rows[2][4] = {{1, 2}, {3}}; .global .f32 half = 0.5;
            .global .u64 second = generic(rows) + 8;"""
        body = f"""ld.const.u32 %r0, [rows]; {put("%r0", index=0)}
            ld.const.u32 %r0, [rows+4]; {put("%r0", index=1)}
            ld.global.u64 %d0, [second]; ld.u32 %r0, [%d0]; {put("%r0", index=2)}
            ld.u32 %r0, [half]; {put("%r0", index=3)}"""
        self.gives(body, [0x20001, 0, 3, 0x3F000000], top=top, block=1)

    def test_one_generic_access_reaches_three_spaces(self):
        body = f""".shared .u32 s[32]; .local .u32 l;
            {at("%r0", "s")} cvt.u64.u32 %d0, %r0; cvta.shared.u64 %d0, %d0; cvta.local.u64 %d1, l;
            mad.wide.u32 %d2, %t, 4, %a0; rem.u32 %r1, %t, 3;
            setp.eq.u32 %p0, %r1, 1; @%p0 mov.u64 %d0, %d1;
            setp.eq.u32 %p0, %r1, 2; @%p0 mov.u64 %d0, %d2;
            st.u32 [%d0], %t; ld.u32 %r2, [%d0];
            isspacep.shared %p0, %d0; @%p0 add.u32 %r2, %r2, 100;
            isspacep.local %p0, %d0; @%p0 add.u32 %r2, %r2, 200;"""
        self.gives(body + put("%r2"), [t + (100, 200, 0)[t % 3] for t in range(32)])

    def test_narrow_loads_are_extended_to_their_registers(self):
        body = """st.global.u32 [%a0], 0x80fe; ld.global.s8 %d0, [%a0]; ld.global.u8 %d1, [%a0+1];
            ld.global.s16 %r0, [%a0]; st.global.v2.u64 [%a0], {%d0, %d1}; st.global.u32 [%a0+16], %r0;"""
        self.gives(body, [-2, -1, 0x80, 0, -0x7F02], block=1)

    def test_alloca_in_a_loop_gives_its_memory_back(self):
        body = """mov.u32 %r0, 0; mov.u32 %r1, 0;
            L: stacksave.u64 %d0; alloca.u64 %d1, 4096; st.local.u32 [%d1+4092], %t;
            ld.local.u32 %r2, [%d1+4092]; add.u32 %r0, %r0, %r2; stackrestore.u64 %d0;
            add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, 100; @%p0 bra L;"""
        self.gives(body + put("%r0"), range(0, 3200, 100), options=["--max-memory=4"])

    def test_the_reserved_shared_memory_starts_as_zeros(self):
        body = "mov.u32 %r0, %reserved_smem_offset_1; atom.shared.add.u32 %r1, [%r0], 1;"
        self.gives(body + put("%r1"), [*range(32)] * 2, grid=2)

    def test_malloc_and_free(self):
        body = MALLOC + "st.u32 [%d0+4], %g; ld.u32 %r0, [%d0+4];" + FREE + put("%r0")
        self.gives(body, range(256), top=HEAP, grid=8, options=["-j2"])

    def test_printf(self):
        text = b"%d|%5.2f|%s|%-4llx|%c|%%|%hhd\n\0"
        top = f""".extern .func (.param .b32 n) vprintf(.param .b64 f, .param .b64 a);
            .global .b8 format[] = {{{",".join(map(str, text))}}}, word[] = {{104, 105, 0}};"""
        body = """.local .align 8 .b8 list[40]; st.local.u32 [list], -3; st.local.f64 [list+8], 1.5;
            cvta.global.u64 %d0, word; st.local.u64 [list+16], %d0; st.local.u64 [list+24], 255;
            st.local.v2.u32 [list+32], {65, 255}; cvta.global.u64 %d0, format; cvta.local.u64 %d1, list;
            .param .b64 f, a; .param .b32 n; st.param.b64 [f], %d0; st.param.b64 [a], %d1;
            call (n), vprintf, (f, a); ld.param.b32 %r0, [n];"""
        outcome = self.clean(body + put("%r0"), top=top, block=1)
        self.assertEqual((outcome.stderr, outcome.words[0][0]), ("-3| 1.50|hi|ff  |A|%|-1\n", 6))

    def test_atomics_from_many_host_threads(self):
        body = "red.global.add.u32 [%a0], %g; atom.global.max.u32 %r0, [%a0+4], %g;"
        self.gives(body, [sum(range(25600)), 25599], grid=200, block=128, options=["-j4"])

    def test_a_copy_fills_with_zeros_what_it_does_not_read(self):
        body = f""".shared .align 16 .u32 s[8]; {at("%r0", "s", size=16)} mad.lo.u32 %r1, %t, 4, 4;
            cp.async.cg.shared.global [%r0], [%a1], 16, %r1; cp.async.wait_all;
            ld.shared.v4.u32 {{%r2, %r3, %r4, %r5}}, [%r0]; mad.wide.u32 %d0, %t, 16, %a0;
            st.global.v4.u32 [%d0], {{%r2, %r3, %r4, %r5}};"""
        self.gives(body, [9, 0, 0, 0, 9, 9, 0, 0], buffers=["[8]=1", "[2]=9"], block=2)


class Cooperation(KernelTest):
    def test_three_dimensions(self):
        body = """mov.u32 %r0, %tid.y; mov.u32 %r1, %tid.z; mov.u32 %r2, %ctaid.y;
            mad.lo.u32 %r3, %r2, 4, %r1; mad.lo.u32 %r3, %r3, 3, %r0; mad.lo.u32 %r3, %r3, 5, %t;
            mov.u32 %r4, %laneid;"""
        expected = [t % 32 for t in range(60)] * 2
        self.gives(body + put("%r4", index="%r3"), expected, block="5,3,4", grid="1,2")

    def test_a_shuffle_joins_lanes_at_different_instructions(self):
        body = """setp.lt.u32 %p0, %t, 16; @%p0 bra LOW;
            add.u32 %r1, %t, 100; shfl.sync.bfly.b32 %r0, %r1, 16, 31, -1; bra E;
            LOW: shfl.sync.bfly.b32 %r0, %t, 16, 31, -1; E:"""
        self.gives(body + put("%r0"), [*range(116, 132), *range(16)])

    def test_each_tile_of_a_warp_has_its_own_mask(self):
        body = "and.b32 %r0, %t, 24; shl.b32 %r0, 255, %r0; redux.sync.add.u32 %r1, %t, %r0;"
        self.gives(body + put("%r1"), [sum(range(t & 24, (t & 24) + 8)) for t in range(32)])

    def test_a_barrier_counts_and_leaves_out_those_that_exited(self):
        body = """setp.ge.u32 %p0, %t, 70; @%p0 ret;
            setp.lt.u32 %p1, %t, 50; bar.red.popc.u32 %r0, 0, %p1;"""
        self.gives(body + put("%r0"), [50] * 70 + [0], block=128)

    def test_lanes_hand_a_turn_to_each_other_backwards(self):
        body = f"""sub.u32 %r1, 63, %t;
            L: ld.acquire.gpu.u32 %r0, [%a1]; setp.ne.u32 %p0, %r0, %r1; @%p0 bra L;
            {put("%t", index="%r0")} add.u32 %r0, %r0, 1; st.release.gpu.u32 [%a1], %r0;"""
        self.gives(body, range(63, -1, -1), buffers=["[64]=0", "[1]=0"], block=64)

    def test_a_barrier_of_the_whole_grid(self):
        body = f"""{put("%g", 1)} bar.sync 0; setp.ne.u32 %p0, %t, 0; @%p0 bra MET;
            red.release.gpu.add.u32 [%a2], 1;
            L: ld.acquire.gpu.u32 %r0, [%a2]; setp.lt.u32 %p0, %r0, 50; @%p0 bra L;
            MET: bar.sync 0; sub.u32 %r1, 1599, %g; {get("%r2", 1, "%r1")} {put("%r2")}"""
        for jobs in ("-j1", "-j3"):
            buffers = ["[1600]", "[1600]", "[1]=0"]
            self.gives(body, range(1599, -1, -1), buffers=buffers, grid=50, options=[jobs])

    def test_a_wait_with_a_time_limit_ends(self):
        body = """mov.u64 %d0, %globaltimer; add.u64 %d0, %d0, 3000000000;
            L: ld.volatile.global.u32 %r0, [%a0+4]; mov.u64 %d1, %globaltimer;
            setp.lt.u64 %p0, %d1, %d0; setp.eq.and.u32 %p0, %r0, 0, %p0; @%p0 bra L;"""
        self.gives(body + put(1), [1], block=1)

    def test_a_long_loop_that_polls_a_flag_is_no_hang(self):
        body = """mov.u32 %r1, 0; L: ld.volatile.global.u32 %r0, [%a0+4]; add.u32 %r1, %r1, 1;
            setp.lt.u32 %p0, %r1, 3000; setp.eq.and.u32 %p0, %r0, 0, %p0; @%p0 bra L;"""
        self.gives(body + put("%r1"), [3000], block=1)


class Clusters(KernelTest):
    SET_UP = """.shared .b64 full; .shared .u32 s[32]; mov.u32 %r8, %cluster_ctarank;
        setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [full], 1;
        barrier.cluster.arrive; barrier.cluster.wait; xor.b32 %r9, %r8, 1;"""
    END = "barrier.cluster.arrive; barrier.cluster.wait;"

    def test_asynchronous_stores_to_the_peer(self):
        body = f"""{self.SET_UP} {at("%r0", "s")} mapa.shared::cluster.u32 %r1, %r0, %r9;
            mapa.shared::cluster.u32 %r2, full, %r9;
            st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r1], %g, [%r2];
            @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [full], 128; {wait("full")}
            ld.shared.u32 %r3, [%r0]; {put("%r3")} {self.END}"""
        self.gives(body, [g ^ 32 for g in range(128)], grid=4, options=["--cluster=2"])

    def test_asynchronous_reductions_and_a_remote_arrival(self):
        body = f""".shared .u32 sum; setp.eq.u32 %p0, %t, 0; @%p0 st.shared.u32 [sum], 0; {self.SET_UP}
            mapa.shared::cluster.u32 %r1, sum, %r9; mapa.shared::cluster.u32 %r2, full, %r9;
            red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%r1], %g, [%r2];
            @%p0 mbarrier.arrive.expect_tx.shared::cluster.b64 _, [%r2], 128; {wait("full")}
            ld.shared.u32 %r3, [sum]; getctarank.shared::cluster.u32 %r4, %r1; add.u32 %r3, %r3, %r4;
            {put("%r3")} {self.END}"""
        expected = [sum(range(32, 64)) + 1] * 32 + [sum(range(32))] * 32
        self.gives(body, expected, grid=2, options=["--cluster=2"])

    def test_an_arrival_follows_the_copies(self):
        body = f""".shared .b64 full; .shared .u32 s[64]; setp.eq.u32 %p0, %t, 0;
            @%p0 mbarrier.init.shared.b64 [full], 64; bar.sync 0;
            {at("%r0", "s")} mad.wide.u32 %d0, %t, 4, %a1; cp.async.ca.shared.global [%r0], [%d0], 4;
            cp.async.mbarrier.arrive.noinc.shared.b64 [full]; {wait("full")}
            sub.u32 %r1, 63, %t; {at("%r0", "s", "%r1")} ld.shared.u32 %r2, [%r0]; {put("%r2")}"""
        self.gives(body, range(63, -1, -1), buffers=["[64]", "[64]=iota"], block=64)

    def test_states_pending_counts_and_dropping_out(self):
        body = f""".shared .b64 m; mbarrier.init.shared.b64 [m], 5;
            mbarrier.arrive_drop.noComplete.shared.b64 %d0, [m], 2;
            mbarrier.pending_count.b64 %r0, %d0; {put("%r0", index=0)}
            mbarrier.test_wait.shared.b64 %p0, [m], %d0; selp.u32 %r0, 1, 0, %p0; {put("%r0", index=1)}
            mbarrier.arrive.shared.b64 _, [m], 3;
            mbarrier.test_wait.shared.b64 %p0, [m], %d0; selp.u32 %r0, 1, 0, %p0; {put("%r0", index=2)}
            mbarrier.arrive.noComplete.shared.b64 %d0, [m], 1;
            mbarrier.pending_count.b64 %r0, %d0; {put("%r0", index=3)}"""
        self.gives(body, [5, 0, 1, 3], block=1)

    def test_a_block_takes_over_those_that_it_cancels(self):
        body = f""".shared .b64 m; .shared .align 16 .b8 answer[16]; .reg .b128 %q;
            mbarrier.init.shared.b64 [m], 1; mov.u32 %r1, 0;
            L: add.u32 %r0, %b, 1; {put("%r0", index="%b")}
            mbarrier.arrive.expect_tx.shared.b64 _, [m], 16;
            clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [answer], [m];
            {wait("m", "%r1")} xor.b32 %r1, %r1, 1; ld.shared.b128 %q, [answer];
            clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 %p0, %q;
            @%p0 clusterlaunchcontrol.query_cancel.get_first_ctaid::x.b32.b128 %b, %q; @%p0 bra L;"""
        self.gives(body, [*range(1, 21), 0], block=1, grid=20, target="sm_100")
