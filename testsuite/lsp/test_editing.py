"""Help while typing: operands, signatures, renaming and colours."""

from client import URI, apply_edits, index_of
from test_features import MODULE, Session, with_line


class Operands(Session):
    def offered(self, line, text=MODULE):
        self.start(text.replace("    call helper", f"    {line.replace('^', '')}\n    call helper"))
        return self.completions(line + "\n    call").keys()

    def test_by_what_the_operand_takes(self):
        registers = {f"%r{i}" for i in range(8)}
        self.assertEqual(self.offered("add.s32 %r1, %^"), registers)
        self.assertEqual(self.offered("setp.eq.s32 ^"), {"%p0", "%p1"})
        self.assertEqual(self.offered("@!^"), {"%p0", "%p1"})
        self.assertEqual(self.offered("bra ^"), {"DONE"})
        self.assertEqual(self.offered("ld.u32 %r1, [^"), registers | {"n", "total", "table"})
        self.assertEqual(self.offered("selp.b32 %r1,\n %r2, 1,\n ^"), {"%p0", "%p1"})
        self.assertEqual(self.offered("add.s32 %r1, %r2, %r3, ^"), set())
        self.assertIn("helper", self.offered("call ^"))

    def test_by_scope(self):
        inner = "{ .reg .pred %r<2>, q; not.pred ^; }"
        self.assertEqual(self.offered(inner), {"%p0", "%p1", "%r0", "%r1", "q"})
        self.assertEqual(self.offered("{ .reg .pred %r<7>; not.b32 ^; }"), {"%r7"})
        self.assertEqual(self.offered("{ .reg .pred q; } not.pred ^"), {"%p0", "%p1"})
        self.assertEqual(self.offered("{ bra ^; { A: } B: } { C: }"), {"B", "DONE"})

    def test_a_large_range_is_narrowed_by_typing(self):
        self.start(with_line(".reg .b16 %h<1300>; not.b16 %h12;"))
        found = self.client.ask("completion", "%h12^;")
        self.assertTrue(found["isIncomplete"])
        labels = [item["label"] for item in found["items"]]
        self.assertEqual(labels[:3] + labels[11:12], ["%h12", "%h120", "%h121", "%h1200"])

    def test_by_the_target(self):
        hopper = MODULE.replace("sm_80", "sm_90a")
        for line, everywhere, newer in (
            ("mov.u32 %r1, %^", "%tid.x", "%clusterid.x"),
            ("el^", "add", "elect"),
            ("ld.^", "shared", "shared::cluster"),
            ("cp.async.^", "ca", "bulk"),
        ):
            self.assertEqual({everywhere, newer} & self.offered(line), {everywhere})
            self.assertLessEqual({everywhere, newer}, self.offered(line, hopper))
        self.assertNotIn("%aggr_smem_size", self.offered("mov.u32 %r1, %^", hopper))
        self.assertNotIn("%clock64", self.offered("mov.u32 %r1, %^"))

    def test_the_edit_takes_the_whole_name(self):
        self.start()
        edit = self.completions("%tid.^x")["%tid.y"]
        self.assertEqual(self.client.slice(edit["range"]), "%tid.")


class Signatures(Session):
    OFFSETS = {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}}

    def active(self, line, **features):
        self.start(with_line(line.replace("^", "")), features=features)
        found = self.client.ask("signatureHelp", line + "\n    call")
        if not found:
            return None
        signature = found["signatures"][found["activeSignature"]]
        label = signature["parameters"][found["activeParameter"]]["label"]
        if features:
            return signature["label"][label[0] : label[1]]
        self.assertEqual(signature["label"].count(label), 1)
        return label

    def test_the_operand_at_the_cursor(self):
        for line, part in (
            ("mad.wide.s32 ^", "result: dst.s64"),
            ("@%p0 mad.wide.s32 %r1, %r2, 4^", "b: src.s32"),
            ("mad.wide.s32 %r1, /* , */ %r2,\n 4, ^", "c: src.s64"),
            ("ld.v2.f32 {%r1, ^", "{2 x dst.f32}"),
            ("ld.v2.f32 {%r1, %r2}, ^", "[address]"),
            ("ld.global.L2::cache_hint.u32 %r1, [total], ^", "policy"),
        ):
            self.assertIn(part, self.active(line))
            self.assertIn(part, self.active(line, signatureHelp=self.OFFSETS))

    def test_none_elsewhere(self):
        for line in "mad.wide.s3^", "mad.wide ^", "ret; ^", "// mad.wide.s32 ^", ".reg .b32 ^":
            self.assertIsNone(self.active(line))


class InStrings(Session):
    CUDA = """__device__ int f(int x) {
    /* 😀 */ asm("{ .reg .pred p; .reg .b32 t;\\n"
        "AGAIN:\\tmad.lo.s32 t, %0, %0, 1; setp.eq.s32 p, t, 0;"
        "@p bra AGAIN; mov.u32 %0, %%laneid; }" : "+r"(x));
    asm("ld.global.");
    asm volatile("mov %%rax, %%rbx");
    return x.mad;
}
"""

    def test_hover(self):
        self.start(self.CUDA, "cuda")
        found = self.client.ask("hover", "mad.l^o")
        self.assertEqual(self.client.slice(found["range"]), "mad.lo.s32")
        self.assertRegex(found["contents"]["value"], r"\nmad\.lo\.s32 ")
        self.assertIn("special register of type .u32", self.hover("%%lane^id"))
        for where in "x.m^ad", "m^ov %%rax":
            self.assertIsNone(self.client.ask("hover", where))

    def test_completion(self):
        self.start(self.CUDA, "cuda", options={"arch": "sm_75,sm_80"})
        self.assertIn("nc", self.completions('global.^"'))
        self.assertEqual(self.completions("bra ^AGAIN").keys(), {"AGAIN"})
        self.assertEqual(self.completions("@^p bra").keys(), {"p"})
        self.assertEqual(self.completions("p, ^t, 0").keys(), {"t"})
        specials = self.completions("%%l^aneid")
        self.assertIn("%reserved_smem_offset_cap", specials)
        self.assertNotIn("%clusterid.x", specials)
        self.assertIn("%%tid.xaneid", apply_edits(self.client.text, [specials["%tid.x"]]))
        self.assertEqual(self.client.ask("signatureHelp", "t, %0, ^%0")["activeParameter"], 2)

    def test_each_host(self):
        for language, text in (
            ("python", 'tl.inline_asm_elementwise("ex2.approx.f32 $0, $1;", "=f,f", [x], t)'),
            ("python", f'ptx = """{with_line("ex2.approx.f32 %r1, %r1;")}"""'),
            ("rust", 'asm!("ex2.approx.f32 {0}, {1};", out(reg32) y, in(reg32) x);'),
            ("llvm", '%y = call float asm "ex2.approx.f32 $0, $1;", "=f,f"(float %x)'),
        ):
            self.start(text, language)
            self.assertRegex(self.hover("e^x2"), r"\nex2\.approx\.f32 ")
            self.assertIn("ftz", self.completions("approx.^f32"))


class Rename(Session):
    def attempt(self, where, name):
        position = self.client.position(where)
        params = {"textDocument": {"uri": URI}, "position": position, "newName": name}
        return self.client.call("textDocument/rename", params)

    def renamed(self, where, name):
        return apply_edits(self.client.text, self.attempt(where, name)["result"]["changes"][URI])

    def test_names(self):
        self.start()
        for where, old in ("bra ^DONE", "DONE"), ("[^total+0", "total"), ("call ^helper", "helper"):
            self.assertEqual(self.renamed(where, "fresh"), MODULE.replace(old, "fresh"))
        self.assertEqual(self.renamed("pred ^%p<", "%is"), MODULE.replace("%p", "%is"))

    def test_a_member_leaves_its_range(self):
        self.start()
        wanted = MODULE.replace("%r7", "%thread").replace("%r<8>", "%r<8>, %thread")
        self.assertEqual(self.renamed("^%r7, %tid", "%thread"), wanted)

    def test_a_change_of_meaning_is_refused(self):
        self.start(with_line("{ .reg .b32 inner; add.s32 inner, %r7, 1; }"))
        for where, name in (
            ("^%r7, %tid", "inner"),
            ("b32 ^inner", "%r7"),
            ("^%r7, %tid", "%r1"),
            ("^%r7, %tid", "%tid"),
            ("pred ^%p<", "%r"),
            ("u32 ^n)", "total"),
            ("bra ^DONE", "a b"),
            ("bra ^DONE", ""),
            ("^%tid", "t"),
        ):
            self.assertEqual(self.attempt(where, name)["error"]["code"], -32803, name)
        self.start(MODULE + ".section .debug_info { .b64 DONE }\n")
        self.assertIn("debug section", self.attempt("bra ^DONE", "END")["error"]["message"])

    def test_a_label_in_a_range_of_targets_is_refused(self):
        self.start(with_line("T: .branchtargets L<2>; brx.idx %r1, T; L0: L1:"))
        self.assertIn("range of targets", self.attempt("^L0:", "X")["error"]["message"])

    def test_prepare(self):
        self.start(features={"rename": {"prepareSupport": True}})
        self.assertEqual(self.client.slice(self.client.ask("prepareRename", "[to^tal+0")), "total")
        self.assertIsNone(self.client.ask("prepareRename", "cv^t"))


class Colours(Session):
    def colours(self, method, **params):
        legend = self.client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data = self.client.ask("semanticTokens/" + method, **params)["data"]
        found, line, column = [], 0, 0
        for down, right, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, right + (0 if down else column)
            begin, end = (
                index_of(self.client.text, {"line": line, "character": at})
                for at in (column, column + length)
            )
            found.append(f"{self.client.text[begin:end]}={legend[kind]}")
        return found

    def test_each_kind(self):
        line = '/* 😀\r\n é */ .reg .b32 add; .pragma "x"; @%p0 add.sat.s32 add, %laneid, 0x1;'
        self.start(with_line(line))
        wanted = (
            "/* 😀=comment| é */=comment|.reg=keyword|.b32=type|add=variable|.pragma=keyword|"
            '"x"=string|%p0=variable|add=keyword|.sat=modifier|.s32=type|add=variable|'
            "%laneid=macro|0x1=number"
        ).split("|")
        begin = self.client.text.index(line)
        some = self.colours("range", range=self.client.range(begin + 1, begin + len(line)))
        self.assertEqual(some, wanted)
        everything = self.colours("full")
        self.assertIn("|".join(wanted), "|".join(everything))
        for name in "helper=function", "n=parameter", "DONE=enumMember", "sm_80=macro":
            self.assertIn(name, everything)

    def test_none_for_other_languages(self):
        self.start("int x;", "cuda")
        self.assertIsNone(self.client.ask("semanticTokens/full"))
