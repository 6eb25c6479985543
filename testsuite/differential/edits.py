"""One-edit changes to a valid statement."""
import collections
import re

REGISTER = re.compile(r"%(p|(?:[bus]\d+|f\d+|f16x2)_)(\d+)")
TYPE = re.compile(r"\.(pred|[busf]\d+(x\d)?|[bt]f\d+(x2)?|u?e\dm\d(p4)?(x\d)?)$")
REGISTER_TYPES = "b8 u8 b16 u16 s16 f16 b32 u32 s32 f32 f16x2 b64 u64 s64 f64 b128".split()
OPERANDS = ["%p0", "!%p0", "0", "1", "3", "16", "-1", "256", "1.5", "0f3F800000", "0d3FF0000000000000",
            "_", "%tid.x", "gvar", "svar", "[%b64_0]", "[%b32_0]", "[gvar]", "[svar]", "[lvar]", "[cvar]",
            "[pvar]", "[16]", "{%b32_0}", "{%b32_0, %b32_1}", "-%b32_0", "%b32_0|%p0", "%b32_0.b1",
            "%b32_0.h0", "done", "0x100000000", "%clock64"]


def split_operands(text):
    return re.findall(r"(?:\[[^]]*\]|\{[^}]*\}|[^,\s])+", text)


class Editor:
    def __init__(self, random, modifiers, mnemonics):
        self.random = random
        self.modifiers = modifiers
        self.types = [word for word in modifiers if TYPE.match(word)]
        seen = collections.defaultdict(set)
        for mnemonic in mnemonics:
            opcode, *words = mnemonic.split(".")
            seen[opcode].update("." + word for word in words)
        self.own = {opcode: sorted(words) for opcode, words in seen.items()}

    def word(self, opcode):
        own = self.own[opcode]
        return self.random.choice(own if own and self.random.random() < 0.7 else self.modifiers)

    def edit_mnemonic(self, kind, mnemonic):
        random = self.random
        opcode, *words = re.split(r"(?=\.)", mnemonic)
        types = [i for i, word in enumerate(words) if TYPE.match(word)]
        if kind == "add" or not words:
            words.insert(random.randint(0, len(words)), self.word(opcode))
        elif kind == "drop":
            words.pop(random.randrange(len(words)))
        elif kind == "repeat":
            words.insert(random.randint(1, len(words)), random.choice(words))
        elif kind == "move":
            word = words.pop(random.randrange(len(words)))
            words.insert(random.randint(0, len(words)), word)
        elif kind == "type" and types:
            words[random.choice(types)] = random.choice(self.types[:18] if random.random() < 0.7 else self.types)
        else:
            words[random.randrange(len(words))] = self.word(opcode)
        return opcode + "".join(words)

    def edit_operands(self, kind, text):
        random = self.random
        operands, registers = split_operands(text), list(REGISTER.finditer(text))
        other = f"%{random.choice(REGISTER_TYPES)}_"
        if kind == "register" and registers:
            chosen = random.choice(registers)
            return text[: chosen.start()] + other + chosen[2] + text[chosen.end() :]
        if kind == "more" or not operands:
            operands.append(random.choice(["%b32_0", "%b64_0", "%p0", "1"]))
            return ", ".join(operands)
        at = random.randrange(len(operands))
        if kind == "fewer":
            operands.pop(at)
        elif kind == "retype":
            operands[at] = REGISTER.sub(lambda match: other + match[2], operands[at])
        elif kind == "nudge" and re.fullmatch(r"-?\d+", operands[at]):
            operands[at] = str(int(operands[at]) + random.choice([-1, 1, 4, 8]))
        elif kind == "nudge" and "{" in operands[at]:
            operands[at] = re.sub(r"(%\w+)\}", random.choice([r"\1, \1}", "_}", "1}"]), operands[at])
        else:
            operands[at] = random.choice(OPERANDS)
        return ", ".join(operands)

    def edit(self, mnemonic, operands):
        """The statement, changed by at most one edit."""
        chance = self.random.random()
        if chance < 0.4:
            mnemonic = self.edit_mnemonic(self.random.choice(["add", "drop", "repeat", "move", "type", "swap"]), mnemonic)
        elif chance < 0.8:
            operands = self.edit_operands(self.random.choice(["register", "retype", "more", "fewer", "nudge", "kind"]), operands)
        return f"{mnemonic} {operands}".strip() + ";"
