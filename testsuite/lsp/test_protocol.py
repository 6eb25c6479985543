"""The life cycle, framing and bad input."""

import io
import json
import random
import subprocess
import tempfile
import unittest

from client import URI, Client, apply_edits, frame, read_message

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
INITIALIZE = frame({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
SHUTDOWN = frame({"id": "last", "method": "shutdown"})
EXIT = frame({"method": "exit"})


def run(*pieces):
    """All the input is there from the start. Gives the exit status and the messages."""
    with tempfile.TemporaryFile() as file:
        file.writelines(pieces)
        file.seek(0)
        done = subprocess.run(["ptxkit", "lsp"], stdin=file, stdout=subprocess.PIPE, check=False)
    stream, messages = io.BytesIO(done.stdout), []
    while stream.tell() < len(done.stdout):
        messages.append(read_message(stream))
    return done.returncode, messages


def errors_in(messages):
    return [(m["id"], m["error"]["code"]) for m in messages if "error" in m]


def document_message(method, params, **fields):
    params = {**params, "textDocument": {"uri": URI, **params.get("textDocument", {})}}
    return {"method": "textDocument/" + method, "params": params, **fields}


def opening(text):
    document = {"languageId": "ptx", "version": 0, "text": text}
    return document_message("didOpen", {"textDocument": document})


class LifeCycle(unittest.TestCase):
    def test_exit_status(self):
        self.assertEqual(run(INITIALIZE, SHUTDOWN, EXIT)[0], 0)
        self.assertEqual(run(INITIALIZE, EXIT, SHUTDOWN)[0], 1)
        self.assertEqual(run(EXIT), (1, []))
        self.assertEqual(run(INITIALIZE)[0], 1)
        self.assertEqual(run(INITIALIZE, SHUTDOWN[:-3])[0], 1)

    def test_before_initialize_and_after_shutdown(self):
        hover, opened = frame(document_message("hover", {}, id=1)), frame(opening("x"))
        _, messages = run(opened, hover, INITIALIZE, INITIALIZE, SHUTDOWN, opened, hover, EXIT)
        self.assertEqual(errors_in(messages), [(1, -32002), (0, -32600), (1, -32600)])
        self.assertEqual([m for m in messages if "method" in m], [])
        self.assertIn({"jsonrpc": "2.0", "id": "last", "result": None}, messages)

    def test_output_that_fails(self):
        client = Client()
        client.process.stdout.close()
        client.write(INITIALIZE)
        client.process.stdin.close()
        self.assertEqual(client.process.wait(), 2)

    def test_overtaken_versions_are_not_checked(self):
        changes = [
            {"textDocument": {"version": version}, "contentChanges": [{"text": HEADER}]}
            for version in range(1, 200)
        ]
        changes = [frame(document_message("didChange", change)) for change in changes]
        _, messages = run(INITIALIZE, frame(opening("x")), *changes, SHUTDOWN)
        self.assertEqual(
            [m["params"] for m in messages if "method" in m],
            [{"uri": URI, "version": 199, "diagnostics": []}],
        )

    def test_cancelled_request(self):
        asked = [frame(document_message("documentSymbol", {}, id=n)) for n in (1, 2)]
        cancel = frame({"method": "$/cancelRequest", "params": {"id": 1}})
        _, messages = run(INITIALIZE, frame(opening(HEADER)), *asked, cancel)
        self.assertEqual(errors_in(messages), [(1, -32800)])
        self.assertEqual(messages[-1], {"jsonrpc": "2.0", "id": 2, "result": []})


class BadMessages(unittest.TestCase):
    def survives(self, data, *errors):
        status, messages = run(INITIALIZE, frame(opening(HEADER)), data, SHUTDOWN, EXIT)
        self.assertEqual((status, errors_in(messages)), (0, list(errors)), data[:80])
        return messages

    def test_bodies(self):
        for body in b"", b"{", b"\xff\0", b"[" * 100000, b'{"id": 1, "method": "\\':
            self.survives(frame(body), (None, -32700))
        for body in b"[]", b"7", b"null", b"{}", b'{"jsonrpc": "2.0", "id": [], "method": "x"}':
            self.survives(frame(body), (None, -32600))
        self.survives(frame(b'{"id": 1, "method": "shutdown"}'), (1, -32600))
        self.survives(frame({"id": 1, "result": None}))

    def test_headers(self):
        for length in b"", b"-1", b"two", b"268435457", b"9" * 40:
            self.survives(b"Content-Length: %s\r\n\r\n{}" % length, (None, -32600))
        self.survives(b"rubbish\r\n\r\nmore\r\n\r\n" + b"x" * 200000, (None, -32600))
        self.survives(b'Content-Length: 2\r\n\r\n{"a": "Content-Length: 9"}', (None, -32700))
        ignored = frame({"method": "$/other"})
        self.survives(b"\r\nContent-Type: a/b; charset=utf-8\r\n" + ignored.lower())
        self.survives(b"Content-Type: a/b; charset=latin1\r\n" + ignored, (None, -32600))

    def test_message_in_pieces(self):
        client = Client()
        client.initialize()
        client.write(frame(opening(HEADER)) + SHUTDOWN[:25])
        self.assertEqual(client.diagnostics(), [])
        for byte in SHUTDOWN[25:]:
            client.write(bytes([byte]))
        self.assertEqual(client.response()["id"], "last")
        self.assertEqual(client.finish(), 0)

    def test_methods_and_parameters(self):
        self.survives(frame({"id": 1, "method": "$/other"}), (1, -32601))
        self.survives(frame(document_message("didClose", {}, id=1)), (1, -32601))
        self.survives(frame({"method": "shutdown"}))
        self.survives(frame({"id": 1, "method": "textDocument/hover", "params": 3}), (1, -32602))
        self.survives(frame(document_message("codeAction", {}, id=1)), (1, -32602))
        for position in None, {"line": -1, "character": 0}, {"line": "1", "character": 0}:
            hover = document_message("hover", {"position": position}, id=1)
            self.survives(frame(hover), (1, -32602))
        far = {"position": {"line": 2**40, "character": 2**40}}
        self.survives(frame(document_message("hover", far, id=1)))

    def test_bad_change_is_reported_and_ignored(self):
        backward = {"start": {"line": 1, "character": 0}, "end": {"line": 0, "character": 0}}
        for changes in 7, [7], [{"text": "x", "range": backward}]:
            change = frame(document_message("didChange", {"contentChanges": changes}))
            warning, published = self.survives(change)[1:3]
            self.assertIn("ignored a textDocument/didChange", warning["params"]["message"])
            self.assertEqual(published["params"]["diagnostics"], [])

    def test_bytes_that_are_no_character(self):
        text = HEADER + "/* caf? */  .global .b32 x; /* caf? */  .global .b32 x;\n"
        for stray in b"\xe9", b"\\ud800", b"\\udc00":
            body = json.dumps({"jsonrpc": "2.0", **opening(text)}).encode().replace(b"?", stray)
            formatting = frame(document_message("formatting", {}, id=1))
            _, messages = run(INITIALIZE, frame(body), formatting)
            edits, (duplicate,) = messages[1]["result"], messages[2]["params"]["diagnostics"]
            self.assertEqual(duplicate["range"]["start"], {"line": 3, "character": 53})
            self.assertNotEqual(edits, [])
            self.assertEqual(apply_edits(text, edits).count("caf?"), 2)


class Changes(unittest.TestCase):
    def test_random_edits_leave_the_same_text(self):
        """The edited document must draw what a fresh copy draws, at the same places."""
        seeded = random.Random(1)
        pieces = ["\n", "\r", "\r\n", "/*é😀*/", " ", "x", ";", ".global .b32 x;", "{", "}", ""]
        edited, fresh = Client(), Client()
        edited.initialize()
        fresh.initialize()
        edited.open(HEADER + ".global .b32 x;\r\n" * 3)
        for _ in range(300):
            text, changes = edited.text, []
            for _ in range(seeded.randint(1, 3)):
                places = [i for i in range(len(text) + 1) if text[i - 1 : i + 1] != "\r\n"]
                first = seeded.randrange(len(places))
                begin, end = places[first], seeded.choice(places[first : first + 4])
                changes.append((begin, end, seeded.choice(pieces)))
                text = text[:begin] + changes[-1][2] + text[end:]
            self.assertEqual(edited.change(*changes), fresh.open(text))
        edited.finish()
        fresh.finish()
