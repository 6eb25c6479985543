"""Each pattern of the memory model, with every ordering and scope: it is clean exactly if the
manual says that they suffice."""

import itertools

from kit import KernelTest, put

SCOPES = ("cta", "cluster", "gpu")

# Two parties in one block, in one cluster and in one grid, and the scope that holds both.
PLACEMENTS = {
    "cta": {"block": 64},
    "cluster": {"grid": 2, "options": ["--cluster=2"]},
    "gpu": {"grid": 2, "options": ["-j2"]},
}


def releases(write):
    """Each way to make `write` known, with the scope that it then reaches; None for no release."""
    yield write.format("relaxed.gpu"), None
    yield "fence.acquire.gpu;" + write.format("relaxed.gpu"), None
    yield write.format("relaxed.gpu") + "fence.acq_rel.gpu;", None
    yield "membar.gl;" + write.format("relaxed.cta"), "cta"
    for scope in SCOPES:
        yield write.format(f"release.{scope}"), scope
        yield f"fence.acq_rel.{scope};" + write.format("relaxed.gpu"), scope


def acquires(read):
    yield read.format("relaxed.gpu"), None
    yield read.format("relaxed.gpu") + "fence.release.gpu;", None
    yield "fence.sc.gpu;" + read.format("relaxed.gpu"), None
    for scope in SCOPES:
        yield read.format(f"acquire.{scope}"), scope
        yield read.format("relaxed.gpu") + f"fence.sc.{scope};", scope


class Litmus(KernelTest):
    def judge(self, template, write, read):
        """One side at a time goes through its ways, while the other suffices."""
        good_write, good_read = write.format("release.gpu"), read.format("acquire.gpu")
        pairs = [(text, good_read, scope) for text, scope in releases(write)]
        pairs += [(good_write, text, scope) for text, scope in acquires(read)]
        for (needed, how), (release, acquire, scope) in itertools.product(PLACEMENTS.items(), pairs):
            body = "and.b32 %r9, %t, 31; setp.ne.u32 %p0, %r9, 0; @%p0 ret; shr.u32 %r9, %g, 5;"
            body += template.format(release=release, acquire=acquire)
            with self.subTest(release=release, acquire=acquire, needed=needed):
                if scope and SCOPES.index(scope) >= SCOPES.index(needed):
                    self.clean(body, buffers=["[2]=0", "[1]=0"], **how)
                else:
                    self.finds("data-race", body, buffers=["[2]=0", "[1]=0"], **how)

    def test_message_passing(self):
        template = """setp.eq.u32 %p0, %r9, 0; @%p0 bra READ;
            st.global.u32 [%a0], 5; {release} ret;
            READ: {acquire} ld.global.u32 %r1, [%a0];"""
        read = "L: ld.{}.global.u32 %r0, [%a1]; setp.eq.u32 %p0, %r0, 0; @%p0 bra L;"
        self.judge(template, "st.{}.global.u32 [%a1], 1;", read)

    def test_lock(self):
        template = """{acquire} ld.global.u32 %r1, [%a0]; add.u32 %r1, %r1, 1;
            st.global.u32 [%a0], %r1; {release}"""
        read = "L: atom.{}.global.cas.b32 %r0, [%a1], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;"
        self.judge(template, "atom.{}.global.exch.b32 %r0, [%a1], 0;", read)

    def test_last_block_done(self):
        template = f"""{put("%g")} {{0}} setp.ne.u32 %p0, %t, 0; mov.u32 %r0, 0; @%p0 bra JOIN;
            {{1}} atom.{{2}}.global.inc.u32 %r0, [%a1], 99; {{3}}
            JOIN: setp.eq.u32 %p1, %r0, 7; bar.red.or.pred %p1, 0, %p1; @!%p1 ret;
            mul.lo.u32 %r1, %t, 8; mad.wide.u32 %d0, %r1, 4, %a0; ld.global.u32 %r2, [%d0];"""
        barrier, fence = "bar.sync 0;", "fence.acq_rel.gpu;"
        cases = {
            (barrier, "", "acq_rel.gpu", ""): True,
            (barrier, fence, "relaxed.gpu", fence): True,
            (barrier, "", "release.gpu", fence): True,
            (fence + barrier, "", "acquire.gpu", ""): False,
            ("", "", "acq_rel.gpu", ""): False,
            (barrier, "", "release.gpu", ""): False,
            (barrier, "", "acquire.gpu", ""): False,
            (barrier, "fence.acq_rel.cta;", "relaxed.gpu", fence): False,
            (barrier, "", "acq_rel.cta", ""): False,
        }
        for parts, suffices in cases.items():
            how = {"buffers": ["[512]=0", "[1]=0"], "grid": 8, "block": 64, "options": ["-j2"]}
            with self.subTest(parts):
                if suffices:
                    self.clean(template.format(*parts), **how)
                else:
                    self.finds("data-race", template.format(*parts), **how)
