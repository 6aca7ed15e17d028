"""Describes the functions of a module for `swell-diff --signatures`."""

import re

from syntax import DEFINITION, NAME, Header, split_list, split_type

SHADERS = ("ls", "hs", "es", "gs", "vs", "ps", "cs")
RESULT_VGPRS = 32
DESCRIPTOR = ["low", "high", "records", "format"]
POINTERS = {2: ["lds"], 3: ["lds"], 5: ["scratch"], 6: ["low"], 7: [*DESCRIPTOR, "int"], 8: DESCRIPTOR,
            9: [*DESCRIPTOR, "int", "int"]}
FLOATS = {"half": [("halves", 16)], "bfloat": [("int", 16)], "float": [("float", 32)],
          "double": [("fraction", 32), ("double", 32)]}

Dwords = list[tuple[str, int]]  # the kind of each, and the number of its bits that are defined


class Module:
    def __init__(self, ir: str) -> None:
        self.structures = dict(re.findall(rf"^(%{NAME}) = type (.*)", ir, re.MULTILINE))
        self.groups = dict(re.findall(r"^attributes (#\d+) = (.*)", ir, re.MULTILINE))
        self.lds_variables = re.findall(rf"^(@{NAME}) = [\w ]*addrspace\(3\) ", ir, re.MULTILINE)

    def dwords_of(self, kind: str) -> Dwords:
        """As a value of the type is passed on processors with 16-bit arithmetic."""
        kind = self.structures.get(kind, kind)
        if members := re.match(r"<?\{(.*)", kind):
            return [dword for member in split_list(members[1])[0] for dword in self.dwords_of(member)]
        if sequence := re.fullmatch(r"[<[](\d+) x (.*)[]>]", kind):
            count, element = int(sequence[1]), self.dwords_of(sequence[2])
            if kind[0] == "<" and len(element) == 1 and element[0][1] == 16:
                return [(element[0][0], 32)] * (count // 2) + element * (count % 2)
            return element * count
        if pointer := re.fullmatch(r"ptr(?: addrspace\((\d+)\))?", kind):
            return [(part, 32) for part in POINTERS.get(int(pointer[1] or 0), ["low", "high"])]
        if integer := re.fullmatch(r"i(\d+)", kind):
            bits = int(integer[1])
            return [("upper" if low else "int", min(bits - low, 32)) for low in range(0, bits, 32)]
        return FLOATS.get(kind, [])

    def arguments_of(self, parameter: str, convention: str) -> list[str]:
        kind, rest = split_type(parameter)
        file = "s" if "inreg" in rest.split() else "v"
        if convention == "gfx" and kind == "i1":
            return [f"{file}:stacked"]
        extended = ("i8",) if convention == "gfx" else ("i1", "i8", "i16")
        extension = re.search(r"\b([sz])(?:ign|ero)ext ", rest) if kind in extended else None
        kinds = [f"{extension[1]}ext{kind[1:]}"] if extension else [name for name, _ in self.dwords_of(kind)]
        return [f"{file}:{name}" for name in kinds]

    def results_of(self, header: Header) -> list[str]:
        dwords = self.dwords_of(header.result)
        is_extended = "zeroext" in header.keywords or "signext" in header.keywords
        has_scalars = header.convention in SHADERS
        return [f"{'s' if has_scalars and name not in ('float', 'halves') and header.result != 'bfloat' else 'v'}:"
                f"{32 if is_extended else bits}" for name, bits in dwords]

    def can_call(self, header: Header, body: str) -> bool:
        """A compiler may give a local function any convention, and only a kernel gives LDS variables their places."""
        return (header.convention in ("c", "gfx", *SHADERS)
                and not {"internal", "private", "available_externally"} & set(header.keywords)
                and not any(parameter == "..." or re.search(r"by(val|ref)\(", parameter)
                            for parameter in header.parameters)
                and (header.convention in SHADERS or not any(name in body for name in self.lds_variables)))

    def describe(self, header: Header, body: str, wave: int) -> dict[str, object]:
        attributes = re.sub(r"#\d+", lambda group: self.groups.get(group[0], ""), header.attributes)
        own_wave = re.search(r"\+wavefrontsize(32|64)", attributes)
        has_lds = not self.lds_variables and "addrspace(3)" in body
        signature: dict[str, object] = {"name": header.name.strip('"'), "convention": header.convention, "lds": has_lds}
        if header.convention == "kernel":
            return signature
        arguments = [word for each in header.parameters for word in self.arguments_of(each, header.convention)]
        results = self.results_of(header)
        if len(results) > RESULT_VGPRS and header.convention == "c":
            arguments, results = ["v:scratch", *arguments], []
        return signature | {"wave": int(own_wave[1]) if own_wave else wave, "mode": mode_of(header, attributes),
                            "arguments": arguments, "results": results}


def mode_of(header: Header, attributes: str) -> int:
    """The MODE register that a function may assume."""
    values: dict[str, str] = dict(re.findall(r'"([\w-]+)"="([^"]*)"', attributes))

    def denormals(setting: str) -> int:
        output, _, source = setting.partition(",")
        return ((source or output) in ("ieee", "dynamic")) | (output in ("ieee", "dynamic")) << 1

    wide = values.get("denormal-fp-math", "ieee")
    is_ieee = values.get("amdgpu-ieee", "false" if header.convention in SHADERS else "true") == "true"
    clamps = values.get("amdgpu-dx10-clamp", "true") == "true"
    return denormals(values.get("denormal-fp-math-f32", wide)) << 4 | denormals(wide) << 6 | clamps << 8 | is_ieee << 9


def signatures_of(ir: str, wave: int) -> list[dict[str, object]]:
    """Of every kernel, and of every other function that can be called from outside."""
    module = Module(ir)
    functions = [(Header.parse(line), body) for line, body in DEFINITION.findall(ir)]
    return [module.describe(header, body, wave) for header, body in functions
            if not header.name.isdigit() and (header.convention == "kernel" or module.can_call(header, body))]
