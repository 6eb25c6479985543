"""What the sanitizer finds, and what it must leave alone."""

from kit import KernelTest, at, get, put, wait
from test_results import FACTORIAL, FREE, HEAP, MALLOC


class Bounds(KernelTest):
    def test_a_million_faults_are_one_finding(self):
        outcome = self.finds(
            "out-of-bounds", put(1), "thread 4 of block 0", "offset 16 of argument 0",
            "32764 times", buffers=["[4]=0"], grid=128, block=256, options=["-j1"],
        )  # fmt: skip
        self.assertEqual((len(outcome.findings), outcome.words), (1, []))

    def test_a_stray_access_stops_a_plain_run_too(self):
        self.finds("out-of-bounds", "mov.u64 %d0, 0; ld.u32 %r0, [%d0]; // HERE", options=["-w"])

    def test_each_variable_has_its_own_bounds(self):
        for space in ("shared", "local", "const", "global"):
            declaration = f".{space} .u32 first[4], second[4];"
            top, body = ("", declaration) if space == "local" else (declaration, "")
            body += f"""mov.u64 %d1, second; mov.u64 %d0, first; mad.wide.u32 %d0, %t, 4, %d0;
                ld.{space}.u32 %r0, [%d0]; // HERE"""
            self.clean(body, top=top, block=4)
            self.finds("out-of-bounds", body, "offset 16 of 'first'", top=top, block=5)

    def test_a_parameter_has_bounds(self):
        body = "mov.u64 %d0, a0; ld.param.u32 %r0, [%d0+8]; // HERE"
        self.finds("out-of-bounds", body, "'a0'", buffers=["[1]=0", "[1]=0"])

    def test_misaligned(self):
        self.finds("misaligned-address", "ld.global.u64 %d0, [%a0+4]; // HERE", "aligned to 8")
        packed = ".shared .b8 c[4]; .shared .align 4 .b8 v[16]; ld.shared.u8 %r0, [c];"
        self.finds("misaligned-address", packed + "ld.shared.u64 %d0, [v];", ".align 8")

    def test_wrong_space(self):
        start = ".shared .u32 s; mov.u64 %d0, s;"
        self.finds("address-space", start + "ld.u32 %r0, [%d0];", "cvta.shared")
        self.finds("address-space", start + "ld.global.u32 %r0, [%d0];")
        self.finds("address-space", start + "cvta.shared.u64 %d0, %d0; ld.shared.u32 %r0, [%d0];")
        self.finds("address-space", start + "ld.shared.u32 %r0, [%a0];", "argument 0")

    def test_what_nc_reads_must_not_be_written(self):
        load, store = "ld.global.nc.u32 %r0, [%a0]; // HERE\n", "st.global.u32 [%a0], 1; // HERE\n"
        self.finds("noncoherent-load", load + store, block=1)
        self.finds("noncoherent-load", store + load, block=1)
        self.clean(load + "st.global.u32 [%a0+4], 1;", block=1)

    def test_dead_memory(self):
        self.finds("dead-memory", MALLOC + FREE + "st.u32 [%d0], 1; // HERE", top=HEAP)
        self.finds("dead-memory", MALLOC + FREE + FREE, "freed before", top=HEAP)
        top = ".func (.reg .b64 p) f() { .local .u32 x; cvta.local.u64 p, x; ret; }"
        self.finds("dead-memory", "call (%d0), f; st.u32 [%d0], 1; // HERE", "returned", top=top)

    def test_a_finding_names_the_calls_and_the_source(self):
        top = '.file 1 "k.cu"\n.func f() {\n.loc 1 12 3\ntrap; // HERE\n}'
        self.finds("trap", "call f; // HERE", "'f' was called here", "k.cu", top=top)


class Unset(KernelTest):
    SOME = "setp.lt.u32 %p0, %t, 8; @%p0 mov.u32 %r0, 1;"

    def test_copying_and_computing_are_fine(self):
        body = f"""{self.SOME} mul.lo.u32 %r1, %r0, 3; .shared .u32 s[32]; {at("%r2", "s")}
            st.shared.u32 [%r2], %r1; ld.shared.u32 %r3, [%r2]; selp.u32 %r4, %r3, 9, %p0;
            shfl.sync.idx.b32 %r5, %r0, 0, 31, -1; add.u32 %r4, %r4, %r5;"""
        self.gives(body + put("%r4"), [4] * 8 + [10] * 24)

    def test_bits_that_are_masked_away_do_not_matter(self):
        body = """mov.b16 %h0, 5; mov.b32 %r0, {%h0, %h1}; add.u32 %r0, %r0, 1; and.b32 %r0, %r0, 255;
            shf.r.clamp.b32 %r1, %r0, %r9, 0;"""
        self.gives(body + put("%r1"), [6])
        self.finds("undefined-register", body.replace("255", "0x10000") + put("%r1"), "'%h1'")

    def test_the_uses_that_are_errors(self):
        self.finds("undefined-register", self.SOME + put("%r0"), "thread 8", "'%r0'", "24 times")
        self.finds("undefined-register", self.SOME + get("%r1", index="%r0"), "an address")
        branch = "setp.eq.u32 %p1, %r0, 0; @%p1 bra E; // HERE\nE:"
        self.finds("undefined-register", self.SOME + branch, "a branch")
        self.finds("undefined-predicate", "@%p3 bra E; E:")

    def test_memory(self):
        body = get("%r0", 1).replace("\n", " // HERE\n") + put("%r0")
        self.finds("unset-memory", body, "argument 1", buffers=["[32]", "[32]"])
        self.clean(put("%t", 1) + body, buffers=["[32]", "[32]"])
        self.finds("unset-memory", "red.global.add.u32 [%a0], 1;", buffers=["[1]"])

    def test_padding_is_copied_and_a_gap_in_an_array_is_not(self):
        body = """.shared .align {} .b8 s[8]; st.shared.u32 [s], 1; ld.shared.u32 %r0, [s];
            ld.shared.u32 %r1, [s+4]; st.global.u32 [%a0], %r0; st.global.u32 [%a0+4], %r1;"""
        self.clean(body.format(8), block=1)
        self.finds("unset-memory", body.format(4), block=1)

    def test_through_calls(self):
        self.finds("undefined-register", "call (%r1), factorial, (%r0);", "'%r0'", top=FACTORIAL)


class Races(KernelTest):
    def exchange(self, between, partner, size=4):
        kind = f"u{8 * size}"
        return f""".shared .align 4 .b8 s[256]; {at("%r0", "s", size=size)} xor.b32 %r1, %t, {partner};
            {at("%r1", "s", "%r1", size)} st.shared.{kind} [%r0], %t; // HERE
            {between}
            ld.shared.{kind} %r2, [%r1]; // HERE"""

    def test_what_orders_lanes(self):
        for size in (1, 2, 4):
            self.clean(self.exchange("bar.warp.sync -1;", 1, size))
            self.finds("data-race", self.exchange("", 1, size), "bar.warp.sync")
        self.finds("data-race", self.exchange("vote.sync.any.pred %p0, 1, -1;", 1))
        halves = "and.b32 %r3, %t, 16; shl.b32 %r3, 65535, %r3; bar.warp.sync %r3;"
        self.clean(self.exchange(halves, 15))
        self.finds("data-race", self.exchange(halves, 16))

    def test_what_orders_warps(self):
        self.clean(self.exchange("bar.sync 0;", 32), block=64)
        self.finds("data-race", self.exchange("bar.warp.sync -1;", 32), "bar.sync", block=64)
        self.finds("data-race", self.exchange("fence.sc.sys;", 32), block=64)

    def test_a_write_after_scattered_reads(self):
        start = """.shared .u32 s; setp.eq.u32 %p0, %t, 0; @%p0 st.shared.u32 [s], 1; bar.sync 0;
            ld.shared.u32 %r0, [s]; // HERE\n"""
        end = "@%p0 st.shared.u32 [s], 2; // HERE"
        for schedule in range(4):
            options = [f"--schedule={schedule}"]
            self.finds("data-race", start + "bar.warp.sync -1;" + end, block=128, options=options)
        self.clean(start + "bar.sync 0;" + end, block=128)

    def test_equal_stores(self):
        body = "st.global.u32 [%a0], 7; ld.global.u32 %r0, [%a0];"
        self.clean(body, block=64, grid=4)
        self.finds("equal-stores", body, status=0, options=["-Wall"])
        self.finds("data-race", "st.global.u32 [%a0], %t;", "one lane")
        self.finds("data-race", "ld.global.u32 %r0, [%a0]; st.global.u32 [%a0], 1;")

    def test_the_scope_of_atomics(self):
        body = "red.relaxed.{}.global.add.u32 [%a0], 1;"
        self.clean(body.format("cta"), block=64)
        self.finds("data-race", body.format("cta"), "the scope .gpu", grid=2)
        self.clean(body.format("cluster"), grid=2, options=["--cluster=2"])
        self.finds("data-race", body.format("cluster"), grid=4, options=["--cluster=2"])

    def test_a_loop_round_cas_may_start_with_a_plain_load(self):
        body = """ld.global.u32 %r0, [%a0]; L: mov.u32 %r1, %r0; add.u32 %r2, %r1, 1;
            atom.global.cas.b32 %r0, [%a0], %r1, %r2; setp.ne.u32 %p0, %r0, %r1; @%p0 bra L;"""
        self.gives(body, [128], grid=4)
        self.finds("data-race", "ld.global.u32 %r0, [%a0]; red.global.add.u32 [%a0], 1;")

    def test_a_shuffle_passes_on_what_a_lane_acquired(self):
        body = """setp.ge.u32 %p0, %t, 32; @%p0 bra WRITE; setp.ne.u32 %p0, %t, 0; @%p0 bra READ;
            L: ld.acquire.cta.u32 %r0, [%a0]; setp.eq.u32 %p0, %r0, 0; @%p0 bra L;
            READ: {} ld.global.u32 %r1, [%a0+4]; ret;
            WRITE: st.global.u32 [%a0+4], 5; st.release.cta.u32 [%a0], 1;"""
        self.clean(body.format("shfl.sync.idx.b32 %r0, %r0, 0, 31, -1;"), block=33)
        self.finds("data-race", body.format(""), block=33)

    def test_a_wait_must_be_repeated_until_it_succeeds(self):
        body = """.shared .b64 m; .shared .align 16 .u32 s[4]; mbarrier.init.shared.b64 [m], 1;
            mbarrier.arrive.expect_tx.shared.b64 _, [m], 16;
            cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [%a0], 16, [m];"""
        read = "ld.shared.u32 %r0, [s];"
        self.clean(body + wait("m") + read, block=1)
        self.finds("copy-in-flight", body + wait("m").replace("@!%p7 bra W;", "") + read, block=1)

    def test_options_and_comments(self):
        body = "st.global.u32 [%a0], %t;"
        self.clean(body, options=["-Wno-data-race"])
        self.clean(body + " // ptxkit: ignore data-race")
        self.finds("data-race", body, status=0, options=["-Wno-error=data-race"])

    def test_copies_in_flight(self):
        copy = f""".shared .u32 s[32]; {at("%r0", "s")} mad.wide.u32 %d0, %t, 4, %a0;
            cp.async.ca.shared.global [%r0], [%d0], 4; // HERE
            cp.async.commit_group;"""
        for use in ("ld.shared.u32 %r1, [%r0]; // HERE", "st.global.u32 [%d0], 1; // HERE"):
            self.finds("copy-in-flight", copy + use)
            self.finds("copy-in-flight", copy + "cp.async.wait_group 1;" + use)
            self.clean(copy + "cp.async.commit_group; cp.async.wait_group 1;" + use)
        again = copy[copy.index("cp.async.ca") :].replace("HERE", "")
        twice = copy.replace("cp.async.ca", "mov.u32 %r2, 0; L: cp.async.ca").replace("HERE", "")
        twice += "add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, 2; @%p0 bra L; cp.async.wait_group 1;"
        self.finds("copy-in-flight", twice + "ld.shared.u32 %r1, [%r0];")
        self.finds("copy-in-flight", copy + again)
        self.finds("copy-in-flight", copy + "cp.async.wait_all; ld.shared.u32 %r1, [s];")


class Synchronisation(KernelTest):
    def test_barriers_that_not_all_reach(self):
        part = "setp.lt.u32 %p0, %t, 16; @%p0 bar.sync 0; // HERE\n"
        self.finds("divergent-barrier", part + put(1), "threads 16-31")
        self.finds("divergent-barrier", part + "@!%p0 bar.sync 0; // HERE")
        self.clean((part + "@!%p0 bar.sync 0;").replace("bar.sync", "barrier.sync"))

    def test_aligned_operations(self):
        body = """setp.lt.u32 %p0, %t, 16;
            @%p0 movmatrix.sync.aligned.m8n8.trans.b16 %r0, %t; // HERE"""
        self.finds("divergent-aligned", body, "threads 0-15")

    def test_member_masks(self):
        self.finds("member-mask", "vote.sync.any.pred %p0, 1, 0xffff;", "thread 16")
        part = "setp.lt.u32 %p0, %t, 16; @%p0 vote.sync.any.pred %p1, 1, -1; // HERE\n"
        self.finds("member-mask", part + put(1), "went past")
        self.finds("member-mask", part + "bar.sync 0;", "hangs", "threads 16-31")
        early = "setp.ge.u32 %p0, %t, 16; @%p0 ret; shfl.sync.down.b32 %r0, %t, {}, 31, -1;"
        self.clean(early.format(0) + put("%r0"))
        self.finds("member-mask", early.format(1) + put("%r0"), "took no part")

    def test_counts(self):
        body = "setp.lt.u32 %p0, %t, 32; @%p0 bar.sync 1, 64; @!%p0 bar.sync 1, 96;"
        self.finds("barrier-count", body, block=96)
        self.finds("barrier-count", "bar.sync 1, 64;", block=128)
        self.finds("deadlock", "bar.sync 1, 96; // HERE", "96 threads, and 64 came", block=64)

    def test_a_deadlock_names_both_sides(self):
        body = "setp.lt.u32 %p0, %t, 32;\n@%p0 barrier.sync 1; // HERE\n@!%p0 barrier.sync 2; // HERE"
        for options in ([], ["-w"]):
            self.finds("deadlock", body, "threads 0-31", "threads 32-63", block=64, options=options)

    def test_spins_that_nothing_can_end(self):
        for load in ("ld.global", "ld.volatile.global"):
            body = f"""mov.u32 %r1, 0; L: {load}.u32 %r0, [%a0]; add.u32 %r1, %r1, 1;
                setp.eq.u32 %p0, %r0, 0; @%p0 bra L; // HERE\n{put("%r1")}"""
            self.finds("endless-loop", body, "no thread is left", grid=3, options=["-j2"])
        body = "mov.u32 %r1, 0; L: add.u32 %r1, %r1, 3; bar.sync 0; setp.lt.u32 %p0, %t, 999; @%p0 bra L;"
        self.finds("endless-loop", body, "nothing changes", block=64, options=["-w"])

    def test_mbarriers(self):
        init = ".shared .b64 m; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [m], 64;"
        arrive = "mbarrier.arrive.shared.b64 _, [m];"
        self.clean(init + "bar.sync 0;" + arrive + wait("m"), block=64)
        self.finds("mbarrier-uninitialized", init + arrive + wait("m"), "nothing orders", block=64)
        self.finds("mbarrier-uninitialized", ".shared .b64 m;" + arrive)
        overwrite = "bar.sync 0; st.shared.u32 [m], 0; bar.sync 0;"
        self.finds("mbarrier-uninitialized", init + overwrite + arrive, "overwritten")
        init += "bar.sync 0;"
        self.finds("mbarrier-count", init + arrive + wait("m"), "64 arrivals, and 32 came")
        self.finds("mbarrier-count", init + "mbarrier.arrive.shared.b64 _, [m], 3;")
        self.finds("mbarrier-phase", init + arrive * 2 + wait("m") + wait("m", 1), "hangs")
        self.finds("mbarrier-phase", init + arrive * 4, "before any wait")

    def test_a_block_outlives_the_use_of_its_memory(self):
        meet = "barrier.cluster.arrive; barrier.cluster.wait;"
        body = f""".shared .u32 s; st.shared.u32 [s], 1; {meet}
            mapa.shared::cluster.u32 %r0, s, 0; ld.shared::cluster.u32 %r1, [%r0]; // HERE\n"""
        for schedule in range(3):
            options = ["--cluster=2", f"--schedule={schedule}"]
            self.finds("exited-peer", body, grid=2, options=options)
            self.clean(body + meet, grid=2, options=options)
        early = ".shared .u32 s; mapa.shared::cluster.u32 %r0, s, 1; st.shared::cluster.u32 [%r0], 1;"
        self.finds("exited-peer", early + meet, "not have started", grid=2, options=["--cluster=2"])


class Limits(KernelTest):
    def refused(self, body, text, **how):
        outcome = self.run_body(body, **how)
        self.assertEqual((outcome.status, outcome.words), (2, []), outcome.text)
        self.assertIn(text, outcome.text)

    def test_steps(self):
        body = "mov.u32 %r0, 0; L: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 9999; @%p0 bra L;"
        self.refused(body, "--max-steps", options=["--max-steps=1000"])
        self.clean(body, options=["--max-steps=100000"])

    def test_depth(self):
        body = "call (%r0), factorial, (5000);"
        self.refused(body, "--max-depth", top=FACTORIAL)
        self.clean(body, top=FACTORIAL, options=["--max-depth=5001"])

    def test_memory(self):
        body = ".local .b8 big[100000]; st.local.u8 [big], 1;"
        self.refused(body, "--max-memory", options=["--max-memory=1"])

    def test_only_what_is_reached_is_refused(self):
        body = "setp.eq.u32 %p0, %t, 40; @%p0 call missing; // HERE"
        top = ".extern .func missing();"
        self.clean(body, top=top)
        self.finds("unsupported-instruction", body, "'missing'", status=2, top=top, block=64)
