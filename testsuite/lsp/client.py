"""A small language client that drives `ptxkit lsp` over its standard streams."""

import json
import os
import re
import subprocess

URI = "file:///project/kernel.ptx"
ACTIONS = {
    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
    "isPreferredSupport": True,
}


def frame(message):
    if not isinstance(message, bytes):
        message = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(message), message)


def lines_of(text):
    return re.split(r"\r\n|\r|\n", text)


def position_at(text, index):
    lines = lines_of(text[:index])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def index_of(text, position):
    starts = [0] + [match.end() for match in re.finditer(r"\r\n|\r|\n", text)]
    line = lines_of(text)[position["line"]].encode("utf-16-le")
    assert 2 * position["character"] <= len(line), position
    return starts[position["line"]] + len(line[: 2 * position["character"]].decode("utf-16-le"))


def apply_edits(text, edits):
    spans = [[index_of(text, edit["range"][end]) for end in ("start", "end")] for edit in edits]
    assert all(one[1] <= other[0] for one, other in zip(spans, spans[1:])), "edits overlap"
    for (begin, end), edit in reversed(list(zip(spans, edits))):
        text = text[:begin] + edit["newText"] + text[end:]
    return text


def read_message(stream):
    header = re.fullmatch(rb"Content-Length: (\d+)\r\n", stream.readline())
    assert header and stream.readline() == b"\r\n", "expected a header"
    message = json.loads(stream.read(int(header[1])).decode())
    assert message["jsonrpc"] == "2.0"
    assert "method" in message or ("result" in message) != ("error" in message)
    return message


class Client:
    def __init__(self):
        self.process = subprocess.Popen(
            ["ptxkit", "lsp", "--stdio", f"--clientProcessId={os.getpid()}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.notifications = []
        self.last_id = self.version = 0
        self.text = ""

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method, params=None):
        self.write(frame({"method": method, "params": params or {}}))

    def response(self):
        while "method" in (message := read_message(self.process.stdout)):
            self.notifications.append(message)
        return message

    def call(self, method, params=None):
        self.last_id += 1
        self.write(frame({"id": self.last_id, "method": method, "params": params or {}}))
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def initialize(self, options=None, features=None):
        capabilities = {"textDocument": {"codeAction": ACTIONS, **(features or {})}}
        response = self.call(
            "initialize", {"capabilities": capabilities, "initializationOptions": options}
        )
        self.notify("initialized")
        self.capabilities = response["result"]["capabilities"]
        return response["result"]

    def finish(self):
        """Ends the input and gives the exit status."""
        self.process.communicate()
        return self.process.returncode

    def diagnostics(self):
        message = read_message(self.process.stdout)
        assert message["method"] == "textDocument/publishDiagnostics", message
        assert message["params"].get("version", self.version) == self.version
        return message["params"]["diagnostics"]

    def open(self, text, language="ptx"):
        self.text = text
        document = {"uri": URI, "languageId": language, "version": self.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return self.diagnostics()

    def change(self, *changes):
        """Each change is the indexes of a slice, and what replaces it."""
        events = []
        for begin, end, new in changes:
            events.append({"range": self.range(begin, end), "text": new})
            self.text = self.text[:begin] + new + self.text[end:]
        self.version += 1
        document = {"uri": URI, "version": self.version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": events})
        return self.diagnostics()

    def range(self, begin, end):
        return {"start": position_at(self.text, begin), "end": position_at(self.text, end)}

    def position(self, context):
        """Of the ^ in a piece of the text."""
        piece = context.replace("^", "")
        assert self.text.count(piece) == 1, piece
        return position_at(self.text, self.text.index(piece) + context.index("^"))

    def ask(self, method, where=None, **params):
        if where:
            params["position"] = self.position(where)
        response = self.call("textDocument/" + method, {"textDocument": {"uri": URI}, **params})
        assert "result" in response, response
        return response["result"]

    def slice(self, span):
        return self.text[index_of(self.text, span["start"]) : index_of(self.text, span["end"])]

    def marked(self, span):
        """The span's line, with the span between bars."""
        begin, end = index_of(self.text, span["start"]), index_of(self.text, span["end"])
        before, after = lines_of(self.text[:begin])[-1], lines_of(self.text[end:])[0]
        return f"{before}|{self.text[begin:end]}|{after}".strip()
