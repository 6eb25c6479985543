"""Correct kernels of random sizes are clean under many schedules, and taking away any one of the
lines that they mark as NEEDED is found."""

import random

from kit import KernelTest, at, get, put, wait


def tree_sum(rng):
    threads = rng.choice([128, 256])
    count = rng.randrange(threads + 1, 2 * threads - 1)
    body = f""".shared .u32 s[{threads}]; {at("%r0", "s")} mov.u32 %r1, 0;
        setp.ge.u32 %p0, %g, {count}; @%p0 bra LOADED; // NEEDED
        {get("%r1", 1)} LOADED: st.shared.u32 [%r0], %r1;\n"""
    half = threads // 2
    while half:
        body += f"""{"bar.sync 0;" if half >= 32 else "bar.warp.sync -1;"} // NEEDED
            setp.lt.u32 %p0, %t, {half}; @%p0 ld.shared.u32 %r2, [%r0+{4 * half}];
            @%p0 add.u32 %r1, %r1, %r2; @%p0 st.shared.u32 [%r0], %r1;\n"""
        half //= 2
    body += "setp.ne.u32 %p0, %t, 0; @%p0 ret; // NEEDED\n" + put("%r1", index="%b")
    expected = [sum(range(threads)), sum(range(threads, count))]
    return body, expected, {"buffers": ["[2]", f"[{count}]=iota"], "block": threads, "grid": 2}


def copy_pipeline(rng):
    threads, trips = rng.choice([64, 96]), rng.randrange(3, 6)
    stage = 4 * threads
    body = f""".shared .u32 s[{2 * threads}]; {at("%r0", "s")} sub.u32 %r1, {threads - 1}, %t;
        {at("%r1", "s", "%r1")} mad.wide.u32 %d0, %t, 4, %a1; mov.u32 %r2, 0; mov.u32 %r3, 0;
        mov.u32 %r4, 0; cp.async.ca.shared.global [%r0], [%d0], 4; cp.async.commit_group;
        L: add.u32 %r3, %r3, 1; add.u64 %d0, %d0, {stage}; sub.u32 %r5, {stage}, %r4;
        setp.ge.u32 %p0, %r3, {trips}; add.u32 %r6, %r0, %r5;
        @%p0 bra LAST; // NEEDED
        cp.async.ca.shared.global [%r6], [%d0], 4;
        LAST:
        cp.async.commit_group; // NEEDED
        cp.async.wait_group 1; // NEEDED
        bar.sync 0; // NEEDED
        add.u32 %r6, %r1, %r4; ld.shared.u32 %r7, [%r6]; add.u32 %r2, %r2, %r7; mov.u32 %r4, %r5;
        bar.sync 0; // NEEDED
        @!%p0 bra L; {put("%r2")}"""
    expected = [sum(range(threads - 1 - t, threads * trips, threads)) for t in range(threads)]
    buffers = [f"[{threads}]", f"[{threads * trips}]=iota"]
    return body, expected, {"buffers": buffers, "block": threads}


def named_barriers(rng):
    trips = rng.randrange(3, 6)
    body = f""".shared .u32 s[32]; and.b32 %r9, %t, 31; {at("%r0", "s", "%r9")} mov.u32 %r1, 0;
        mov.u32 %r2, 0; setp.{rng.choice(["lt", "ge"])}.u32 %p0, %t, 32; @%p0 bra TAKE;
        GIVE: add.u32 %r1, %r1, 1; st.shared.u32 [%r0], %r1;
        bar.arrive 1, 64; // NEEDED
        bar.sync 2, 64; // NEEDED
        setp.lt.u32 %p1, %r1, {trips}; @%p1 bra GIVE; ret;
        TAKE: add.u32 %r1, %r1, 1;
        bar.sync 1, 64; // NEEDED
        ld.shared.u32 %r3, [%r0]; add.u32 %r2, %r2, %r3;
        bar.arrive 2, 64; // NEEDED
        setp.lt.u32 %p1, %r1, {trips}; @%p1 bra TAKE; {put("%r2", index="%r9")}"""
    return body, [trips * (trips + 1) // 2] * 32, {"block": 64}


def bulk_pipeline(rng):
    consumers, trips = rng.choice([32, 96]), rng.randrange(3, 6)
    size = 4 * consumers
    body = f""".shared .align 16 .u32 s[{consumers}]; .shared .b64 full, empty; setp.eq.u32 %p0, %t, 0;
        @%p0 mbarrier.init.shared.b64 [full], 1; // NEEDED
        @%p0 mbarrier.init.shared.b64 [empty], {consumers}; // NEEDED
        bar.sync 0; // NEEDED
        mov.u32 %r1, 0; mov.u32 %r2, 0; mov.u32 %r3, 0; setp.lt.u32 %p0, %t, {consumers}; @%p0 bra TAKE;
        setp.ne.u32 %p0, %t, {consumers}; @%p0 ret; // NEEDED
        GIVE: xor.b32 %r3, %r3, 1;
        {wait("empty", "%r3").strip()} // NEEDED
        mbarrier.arrive.expect_tx.shared.b64 _, [full], {size}; // NEEDED
        cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [%a1], {size}, [full];
        add.u64 %a1, %a1, {size}; add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, {trips}; @%p1 bra GIVE; ret;
        TAKE:
        {wait("full", "%r3").strip()} // NEEDED
        xor.b32 %r3, %r3, 1; // NEEDED
        {at("%r0", "s")} ld.shared.u32 %r4, [%r0]; add.u32 %r2, %r2, %r4;
        mbarrier.arrive.shared.b64 _, [empty]; // NEEDED
        add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, {trips}; @%p1 bra TAKE; {put("%r2")}"""
    expected = [sum(range(t, consumers * trips, consumers)) for t in range(consumers)]
    buffers = [f"[{consumers}]", f"[{consumers * trips}]=iota"]
    return body, expected, {"buffers": buffers, "block": consumers + 32}


class Removals(KernelTest):
    def test_every_removal_is_found(self):
        rng = random.Random(1)
        for make in (tree_sum, copy_pipeline, named_barriers, bulk_pipeline) * 2:
            body, expected, how = make(rng)
            for _ in range(4):
                self.gives(body, expected, options=[f"--schedule={rng.randrange(999)}"], **how)
            lines = body.splitlines()
            for index in (i for i, line in enumerate(lines) if "NEEDED" in line):
                rest = "\n".join(lines[:index] + lines[index + 1 :])
                outcome = self.run_body(rest, options=[f"--schedule={rng.randrange(999)}"], **how)
                with self.subTest(kernel=make.__name__, removed=lines[index]):
                    self.assertEqual(outcome.status, 1, outcome.text)
                    # A kernel that check refuses would prove nothing.
                    self.assertNotIn("undeclared-name", outcome.rules)
