"""What an editor gets for a module."""

import subprocess
import unittest

from client import URI, Client, apply_edits, index_of, position_at

MODULE = """.version 8.0
.target sm_80
.address_size 64
.global .u32 total;
.func helper(.reg .b32 amount);
.global .u64 table[2] = {generic(total), helper};
.func helper(.reg .b32 amount)
{
    .reg .b32 %r<2>;
    mov.u32 %r1, amount;
    st.global.u32 [total], %r1;
}
.visible .entry kernel(.param .u32 n)
{
    .reg .pred %p<2>;
    .reg .b32 %r<8>;
    ld.param.u32 %r1, [n];
    mov.u32 %r7, %tid.x;
    setp.eq.u32 %p0, %r1, 9;
    setp.lt.u32 %p0, %r7, %r1;
    setp.gt.u32 %p1, %r7, 3;
    @%p1 setp.ne.u32 %p0, %r7, 5;
    @!%p0 bra DONE;
    {
        .reg .f32 %r<2>;
        cvt.rn.f32.u32 %r1, %r7;
        st.global.f32 [total+0], %r1;
    }
    call helper, (%r1); // add to it
DONE:
    ret;
}
"""


def with_line(line):
    return MODULE.replace("    call helper", f"    {line}\n    call helper")


class Session(unittest.TestCase):
    def start(self, text=MODULE, language="ptx", **initialize):
        self.client = client = Client()
        self.addCleanup(self.stop, client)
        client.initialize(**initialize)
        return client.open(text, language)

    def stop(self, client):
        client.call("shutdown")
        self.assertEqual(client.finish(), 0)

    def hover(self, where):
        return self.client.ask("hover", where)["contents"]["value"]

    def definition(self, where):
        location = self.client.ask("definition", where)
        return location and self.client.marked(location["range"])

    def references(self, where, declarations=True):
        found = self.client.ask("references", where, context={"includeDeclaration": declarations})
        return [self.client.marked(location["range"]) for location in found]

    def completions(self, where):
        found = self.client.ask("completion", where)
        items = found["items"] if isinstance(found, dict) else found
        return {item["label"]: item["textEdit"] for item in items}

    def actions(self, where, **context):
        cursor = self.client.position(where)
        span = {"start": cursor, "end": cursor}
        return self.client.ask("codeAction", range=span, context={"diagnostics": [], **context})


class Diagnostics(Session):
    def test_come_and_go(self):
        self.assertEqual(self.start(), [])
        at = MODULE.index("ld.param.u32")
        (error,) = self.client.change((at, at + 12, "ld.param.u64"))
        self.assertEqual((error["severity"], error["code"]), (1, "register-width"))
        self.assertEqual(self.client.marked(error["range"]), "ld.param.u64 |%r1|, [n];")
        note = error["relatedInformation"][0]["location"]
        self.assertEqual(self.client.marked(note["range"]), ".reg .b32 |%r|<8>;")
        self.assertEqual(self.client.change((at, at + 12, "ld.param.u32")), [])

    def test_closing_clears(self):
        self.assertNotEqual(self.start("nonsense"), [])
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": URI}})
        self.assertEqual(self.client.diagnostics(), [])

    def test_utf16_and_line_ends(self):
        text = with_line("/* é€😀 */ mov.u32 %r2, nowhere;").replace(" // add to it", "")
        for end in "\n", "\r\n", "\r":
            (error,) = self.start(text.replace("\n", end))
            self.assertEqual(error["range"]["start"], {"line": 28, "character": 28})
            self.assertEqual(self.definition("*/ mov.u32 ^%r2"), ".reg .b32 |%r|<8>;")

    def test_limits(self):
        (error,) = self.start(with_line("{" * 2000))
        self.assertIn("over the limit", error["message"])
        self.assertEqual(error["range"]["start"]["line"], 28)
        self.assertIsNone(self.client.ask("hover", "^DONE:"))
        failed = self.client.call("textDocument/formatting", {"textDocument": {"uri": URI}})
        self.assertEqual(failed["error"]["code"], -32803)
        self.assertEqual(self.client.open(MODULE), [])
        *shown, rest = self.client.open(with_line("nonsense;\n" * 130))
        self.assertEqual((len(shown), rest["message"]), (100, "errors and warnings not shown: 30"))

    def test_options(self):
        def rules(text, **options):
            return [(d["code"], d["severity"]) for d in self.start(text, options=options)]

        unset = MODULE.replace("setp.gt.u32 %p1, %r7, 3;", "")
        self.assertEqual(rules(unset), [("undefined-predicate", 2)])
        self.assertEqual(rules(unset, warnings=["error"]), [("undefined-predicate", 1)])
        self.assertEqual(rules(unset, warnings=["no-undefined-predicate"]), [])
        self.assertEqual(len(rules(MODULE, arch="sm_75")), 1)
        old = with_line("cvt.u32.pred %r1, %p0;")
        self.assertEqual((len(rules(old)), rules(old, dialect="llvm-2011")), (1, []))

    def test_wrong_options(self):
        self.assertEqual(self.start(options={"arch": "sm_1", "warnings": "all", "x": 1}), [])
        methods = [message["method"] for message in self.client.notifications]
        self.assertEqual(methods, ["window/showMessage"] * 3)
        self.assertIn("no GPU is named 'sm_1'", self.client.notifications[0]["params"]["message"])

    def test_quick_fixes(self):
        for right, wrong, title, is_certain in (
            ("%tid.x;", "%tid.x", "Insert ';'", True),
            ("bra DONE", "bra DOME", "Replace 'DOME' with 'DONE'", False),
        ):
            diagnostics = self.start(MODULE.replace(right, wrong))
            (action,) = self.actions("^" + wrong)
            self.assertEqual((action["title"], action["isPreferred"]), (title, is_certain))
            self.assertEqual(action["diagnostics"], diagnostics)
            self.assertEqual(apply_edits(self.client.text, action["edit"]["changes"][URI]), MODULE)
            self.assertEqual(self.actions("^.version"), [])
            self.assertEqual(self.actions("^" + wrong, only=["refactor"]), [])

    def test_actions_come_only_as_announced(self):
        wrong = MODULE.replace("%tid.x;", "%tid.x")
        self.start(wrong, features={"codeAction": {}})
        self.assertEqual(self.actions("^%tid.x"), [])
        self.start(wrong, features={"codeAction": {"codeActionLiteralSupport": {}}})
        (action,) = self.actions("^%tid.x")
        self.assertNotIn("isPreferred", action)


class InlineAsm(Session):
    def test_diagnostics_and_fixes_alone(self):
        right = """__device__ int twice(int x) {
    /* 😀 */ asm("add.s32 %0, %0, %0;" : "+r"(x));
    return x;
}
"""
        (error,) = self.start(right.replace("add.s32", "aadd.s32"), language="cuda")
        self.assertEqual(self.client.slice(error["range"]), "aadd")
        (action,) = self.actions("^aadd")
        self.assertEqual(apply_edits(self.client.text, action["edit"]["changes"][URI]), right)
        self.assertEqual(self.client.open("void f() { st.x = 1; }", "cpp"), [])
        self.assertIsNone(self.client.ask("formatting"))
        self.assertEqual(self.completions("st.^"), {})


class Formatting(Session):
    def test_same_as_fmt(self):
        dense = MODULE.replace(", ", ",").replace("    ", "\t").replace("add to", "😀 é")
        long = dense.replace("ret;", "mov.u32 %r1,0;  \n" * 700)
        for text in dense, dense.replace("\n", "\r\n"), "\ufeff\n" + dense.strip() + "\0", long:
            wanted = subprocess.check_output(["ptxkit", "fmt", "-"], input=text.encode()).decode()
            self.start(text)
            edits = self.client.ask("formatting")
            self.assertEqual(apply_edits(text, edits), wanted)
            self.assertTrue(10 < len(edits) < 510, len(edits))
            self.client.open(wanted)
            self.assertEqual(self.client.ask("formatting"), [])

    def test_syntax_error(self):
        self.start(with_line("add.u32 %r2,"))
        self.assertIsNone(self.client.ask("formatting"))


class Hover(Session):
    def test_types(self):
        self.start()
        declared = "%r1: a register of type .b32\n  line 16: .reg .b32 %r<8>;"
        self.assertIn(declared, self.hover("(^%r1)"))
        self.assertIn("%r1: a register of type .f32", self.hover("0], %r^1"))
        self.assertIn("total: a .global variable of type .u32", self.hover("[^total]"))
        self.assertIn("%tid: a special register", self.hover("%t^id"))
        self.assertIsNone(self.client.ask("hover", "// a^dd"))

    def test_definitions_that_reach_a_guard(self):
        self.start()
        self.assertEqual(
            self.hover("@!^%p0").split("\n\n")[1].splitlines()[1:],
            ["  line 20: setp.lt.u32 %p0, %r7, %r1;", "  line 22: @%p1 setp.ne.u32 %p0, %r7, 5;"],
        )
        self.assertIn("the caller's argument", self.hover(", ^amount"))
        self.client.open(MODULE.replace("setp.eq.u32 %p0", "//").replace("setp.lt.u32 %p0", "//"))
        self.assertIn("none on some path", self.hover("@!^%p0"))

    def test_instruction(self):
        self.start(with_line("redux.sync.add.u32 %r2, %r1, -1;"))
        hover = self.client.ask("hover", "redux.s^ync")
        self.assertEqual(self.client.slice(hover["range"]), "redux.sync.add.u32")
        forms = subprocess.check_output(["ptxkit", "explain", "redux.sync.add.u32"], text=True)
        self.assertEqual(forms, hover["contents"]["value"])

    def test_special_register_and_directive(self):
        self.start()
        for name, where in ("%tid", "%t^id"), (".reg", "^.reg .b32 %r<8>"), (".target", ".tar^get"):
            explained = subprocess.check_output(["ptxkit", "explain", name], text=True)
            self.assertEqual(self.hover(where), explained)

    def test_markdown_keeps_text_in_its_fence(self):
        text = MODULE.replace(".b32 %r<8>", ".b32 /*\n```\n*/ %r<8>")
        self.start(text, features={"hover": {"contentFormat": ["markdown"]}})
        contents = self.client.ask("hover", "(^%r1)")["contents"]
        fences = [line for line in contents["value"].split("\n") if line.strip().startswith("`")]
        self.assertEqual((contents["kind"], fences), ("markdown", ["```text", "```"]))


class Navigation(Session):
    def test_definition(self):
        self.start()
        self.assertEqual(self.definition("bra DONE^"), "|DONE|:")
        self.assertEqual(self.definition("[^n]"), ".visible .entry kernel(.param .u32 |n|)")
        self.assertEqual(self.definition("f32.u32 ^%r1"), ".reg .f32 |%r|<2>;")
        self.assertEqual(self.definition("f32.u32 %r1, ^%r7"), ".reg .b32 |%r|<8>;")
        self.assertIsNone(self.definition("^%tid"))
        for where in "call ^helper", "^helper(.reg .b32 amount);", "^helper}":
            self.assertEqual(self.definition(where), ".func |helper|(.reg .b32 amount)")

    def test_references_keep_to_scope_and_member(self):
        self.start()
        self.assertEqual(
            self.references("(^%r1)"),
            [
                ".reg .b32 |%r|<8>;",
                "ld.param.u32 |%r1|, [n];",
                "setp.eq.u32 %p0, |%r1|, 9;",
                "setp.lt.u32 %p0, %r7, |%r1|;",
                "call helper, (|%r1|); // add to it",
            ],
        )
        self.assertEqual(
            self.references(".f32 ^%r<2>", declarations=False),
            ["cvt.rn.f32.u32 |%r1|, %r7;", "st.global.f32 [total+0], |%r1|;"],
        )

    def test_references_across_the_module(self):
        self.start()
        self.assertEqual(
            self.references("^total;"),
            [
                ".global .u32 |total|;",
                ".global .u64 table[2] = {generic(|total|), helper};",
                "st.global.u32 [|total|], %r1;",
                "st.global.f32 [|total|+0], %r1;",
            ],
        )
        self.assertEqual(len(self.references("call ^helper")), 4)
        self.assertEqual(len(self.references("call ^helper", declarations=False)), 2)

    def test_old_parameter_in_the_body(self):
        body = ".param .u32 n;\n.reg .u32 a;\nld.param.u32 a, [n];\n"
        self.start(".version 1.3\n.target sm_10\n.entry k {\n" + body + "}\n")
        self.assertEqual(self.references("[^n]"), [".param .u32 |n|;", "ld.param.u32 a, [|n|];"])

    def test_labels_of_sibling_scopes(self):
        self.start(with_line("{ @%p0 bra L; L: }\n{ L: @%p1 bra L; }\nT: .branchtargets DONE;"))
        self.assertEqual(self.definition("%p0 bra ^L"), "{ @%p0 bra L; |L|: }")
        self.assertEqual(self.references("{ ^L:", False), ["{ L: @%p1 bra |L|; }"])
        self.assertIn("T: .branchtargets |DONE|;", self.references("^DONE:"))

    def test_outline(self):
        self.start(with_line("$L__BB0_1:"))
        flat = [(s["name"], s.get("containerName")) for s in self.client.ask("documentSymbol")]
        self.assertEqual(flat[-3:], [("kernel", None), ("n", "kernel"), ("DONE", "kernel")])
        self.start(features={"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}})
        tree = self.client.ask("documentSymbol")
        self.assertEqual(
            [(self.client.slice(s["selectionRange"]), s["kind"]) for s in tree],
            [("total", 13), ("helper", 12), ("table", 13), ("helper", 12), ("kernel", 12)],
        )
        self.assertEqual([child["name"] for child in tree[-1]["children"]], ["n", "DONE"])
        self.assertEqual(index_of(MODULE, tree[-1]["range"]["end"]), len(MODULE) - 1)


class Completion(Session):
    def test_modifiers(self):
        self.start(with_line("L: @!%p0 ld.global.L2::c\nmul.\nfm\n// ld.\nnonsense."))
        offered = self.completions("L2::c^")
        self.assertLessEqual({"nc", "v4", "f32"}, offered.keys())
        self.assertFalse({"global", "shared", "lo"} & offered.keys())
        completed = apply_edits(self.client.text, [offered["L2::cache_hint"]])
        self.assertIn("ld.global.L2::cache_hint\n", completed)
        self.assertLessEqual({"lo", "wide", "rn"}, self.completions("mul.^").keys())
        self.assertEqual(self.client.slice(self.completions("fm^")["fma"]["range"]), "fm")
        for where in "// ld.^", "nonsense.^", ".reg .pred^":
            self.assertEqual(self.completions(where), {})


class HalfTyped(Session):
    def test_in_a_broken_statement(self):
        self.assertNotEqual(self.start(with_line("@%p1 mad.l %r2, [%r7 DONE, ;")), [])
        self.assertEqual(self.definition("[^%r7 "), ".reg .b32 |%r|<8>;")
        self.assertEqual(self.definition("^DONE,"), "|DONE|:")
        self.assertIn("mad.", self.hover("^mad.l"))
        self.assertIn("lo", self.completions("mad.l^"))
        self.assertIn("line 21: setp.gt.u32 %p1", self.hover("@^%p1 mad"))
        self.assertIn("line 20: setp.lt.u32 %p0", self.hover("@!^%p0"))

    def test_under_a_broken_header(self):
        self.assertEqual(len(self.start(MODULE.replace(".u32 n)", ".u32 n, .param)"))), 1)
        self.assertEqual(self.definition("f32.u32 ^%r1"), ".reg .f32 |%r|<2>;")
        self.assertEqual(self.definition("call ^helper"), ".func |helper|(.reg .b32 amount)")
        self.assertEqual(self.references("^DONE:"), ["@!%p0 bra |DONE|;", "|DONE|:"])
        self.assertIn("a register of type .pred", self.hover("@!^%p0"))
        self.assertIn("\ncvt.", self.hover("^cvt"))

    def test_while_the_file_is_typed(self):
        self.start("", features={"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}})
        declared = MODULE.index("%r<8>;") + 6
        for length, character in enumerate(MODULE):
            diagnostics = self.client.change((length, length, character))
            for method in "hover", "definition", "references", "completion", "documentSymbol":
                self.client.ask(method, position=position_at(MODULE, length + 1))
            if length > declared + 30:
                self.assertEqual(self.definition("param.u32 ^%r1"), ".reg .b32 |%r|<8>;", length)
        self.assertEqual(diagnostics, [])
