"""Print what matters of an ELF file in a form that `diff` can compare with another tool's file.

usage: summarize.py interface|contents|loaded FILE

interface  what the runtime reads that does not depend on the quality of the code; compare with llc's
contents   every byte, symbol and relocation of an object; compare with llvm-mc's
loaded     what a loader finds in a code object, by way of its program headers; compare with ld.lld's
"""
import re
import struct
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

Section = namedtuple("Section", "name type flags address offset size link info alignment entry_size")
Symbol = namedtuple("Symbol", "name info other section value size")
Segment = namedtuple("Segment", "type flags offset address physical file_size memory_size alignment")
SYMTAB, RELA, NOBITS = 2, 4, 8
ALLOC = 2
LOAD, DYNAMIC, NOTE = 1, 2, 4
DT_HASH, DT_STRTAB, DT_SYMTAB, DT_RELA, DT_RELASZ, DT_GNU_HASH = 4, 5, 6, 7, 8, 0x6FFFFEF5
ABS64, RELATIVE64 = 3, 13
STT_OBJECT, STT_FUNC = 1, 2
DEPENDS_ON_CODE = re.compile(r"\.([sv]gpr(_spill)?_count|private_segment_fixed_size):")


def text_at(data, offset):
    return data[offset:data.index(0, offset)].decode("latin-1")


def symbol_at(data, offset, strings):
    name, *rest = struct.unpack_from("<IBBHQQ", data, offset)
    return Symbol(text_at(data, strings + name), *rest)


class Elf:
    def __init__(self, path):
        self.path, self.data = path, Path(path).read_bytes()
        segments, sections, flags, _, _, num_segments, _, num_sections, names = struct.unpack_from(
            "<QQIHHHHHH", self.data, 32)
        self.identity = f"ident {self.data[:20].hex()} flags {flags:#x}"
        self.segments = [Segment(*struct.unpack_from("<IIQQQQQQ", self.data, segments + 56 * i))
                         for i in range(num_segments)]
        raw = [Section(*struct.unpack_from("<IIQQQQIIQQ", self.data, sections + 64 * i)) for i in range(num_sections)]
        self.sections = [s._replace(name=text_at(self.data, raw[names].offset + s.name)) for s in raw]
        table = next(s for s in self.sections if s.type == SYMTAB)
        self.symbols = [symbol_at(self.data, at, self.sections[table.link].offset)
                        for at in range(table.offset, table.offset + table.size, 24)]

    def bytes_of(self, section):
        return bytes(section.size) if section.type == NOBITS else self.data[section.offset:][:section.size]

    def value_of(self, symbol):
        section = self.sections[symbol.section]
        return self.bytes_of(section)[symbol.value - section.address:][:symbol.size]


def interface(elf):
    notes = subprocess.run(["llvm-readelf", "--notes", elf.path], capture_output=True, text=True, check=True).stdout
    yield from (line for line in notes[notes.index("---"):].splitlines() if not DEPENDS_ON_CODE.search(line))
    for symbol in sorted(s for s in elf.symbols if s.info >> 4):
        line = f"{symbol.name} info {symbol.info:#x} visibility {symbol.other}"
        if symbol.name.endswith(".kd"):
            lds, kernarg, rsrc1, properties = struct.unpack("<I4xI36xI4xH6x", elf.value_of(symbol))
            modes, wave32, dynamic_stack = rsrc1 >> 10, properties >> 10 & 1, properties >> 11 & 1
            line += f" lds {lds} kernarg {kernarg} modes {modes:#x} wave32 {wave32} dynamic stack {dynamic_stack}"
        elif symbol.info & 15 == STT_OBJECT:
            line += f" in {elf.sections[symbol.section].name} = {elf.value_of(symbol).hex()}"
        yield line


def contents(elf):
    def place(symbol, addend):
        if symbol.info >> 4:
            return f"{symbol.name}{addend:+}"
        return f"{elf.sections[symbol.section].name}{symbol.value + addend:+}"

    for section in sorted(elf.sections):
        data = elf.bytes_of(section)
        if section.flags & ALLOC:
            yield f"{section.name} type {section.type} flags {section.flags} alignment {section.alignment}"
            yield from (f"  {at:6x} {data[at:at + 16].hex(' ', -4)}" for at in range(0, len(data), 16))
        if section.type == RELA:
            for offset, kind, index, addend in sorted(struct.iter_unpack("<QIIq", data)):
                yield f"{section.name} {offset:#x} type {kind} {place(elf.symbols[index], addend)}"
    for symbol in sorted(s for s in elf.symbols if s.name):
        yield str(symbol._replace(section=elf.sections[symbol.section].name))


class Loaded:
    """The file in memory, with every table found through the dynamic segment."""

    def __init__(self, elf):
        self.elf = elf
        loads = [s for s in elf.segments if s.type == LOAD]
        self.memory = bytearray(loads[-1].address + loads[-1].memory_size)
        end = 0
        for s in loads:
            assert s.address % s.alignment == s.offset % s.alignment and s.address // 4096 * 4096 >= end
            self.memory[s.address:s.address + s.file_size] = elf.data[s.offset:s.offset + s.file_size]
            end = s.address + s.memory_size
        self.tags = dict(struct.iter_unpack("<qQ", self.segment(DYNAMIC)))

    def segment(self, kind):
        found = next(s for s in self.elf.segments if s.type == kind)
        return self.memory[found.address:][:found.file_size]

    def word(self, address, index=0):
        return struct.unpack_from("<I", self.memory, address + 4 * index)[0]

    def symbol(self, index):
        return symbol_at(self.memory, self.tags[DT_SYMTAB] + 24 * index, self.tags[DT_STRTAB])

    def find_by_sysv_hash(self, name):
        table, code = self.tags[DT_HASH], 0
        for byte in name.encode("latin-1"):
            code = (code << 4) + byte
            code = (code ^ code >> 24 & 0xF0) & 0x0FFFFFFF
        index = self.word(table, 2 + code % self.word(table))
        while index and self.symbol(index).name != name:
            index = self.word(table, 2 + self.word(table) + index)
        return index

    def find_by_gnu_hash(self, name):
        table, code = self.tags[DT_GNU_HASH], 5381
        for byte in name.encode("latin-1"):
            code = (code * 33 + byte) % 2**32
        buckets, first, filter_words, shift = struct.unpack_from("<4I", self.memory, table)
        bits, = struct.unpack_from("<Q", self.memory, table + 16 + code // 64 % filter_words * 8)
        assert bits >> code % 64 & bits >> (code >> shift) % 64 & 1
        table += 16 + 8 * filter_words
        index = self.word(table, code % buckets)
        while self.symbol(index).name != name:
            assert not self.word(table, buckets + index - first) & 1
            index += 1
        assert self.word(table, buckets + index - first) | 1 == code | 1
        return index

    def name_of(self, address):
        for s in sorted(self.elf.symbols):
            if s.info & 15 in (STT_OBJECT, STT_FUNC) and s.value <= address < s.value + s.size:
                return f"{s.name}+{address - s.value}"
        return next(s.name for s in self.elf.sections if s.address <= address < s.address + s.size and s.flags & ALLOC)

    def permissions(self, address):
        return next(s.flags for s in self.elf.segments if s.type == LOAD and 0 <= address - s.address < s.memory_size)


def loaded(elf):
    image = Loaded(elf)
    yield f"note {image.segment(NOTE).hex()}"
    lines = []
    for index in range(1, image.word(image.tags[DT_HASH], 1)):
        symbol = image.symbol(index)
        assert image.find_by_sysv_hash(symbol.name) == image.find_by_gnu_hash(symbol.name) == index
        value = image.memory[symbol.value:][:symbol.size]
        line = f"{symbol.name} {symbol.info:#x} {symbol.other} {symbol.size} flags {image.permissions(symbol.value)}"
        if symbol.name.endswith(".kd"):
            entry = symbol.value + struct.unpack_from("<q", value, 16)[0]
            assert symbol.value % 64 == 0 and entry % 256 == 0
            line += f" enters {image.name_of(entry)} {value[:16].hex()} {value[24:].hex()}"
        elif symbol.info & 15 == STT_OBJECT:
            line += f" = {value.hex()}"
        lines.append(line)
    records = image.memory[image.tags.get(DT_RELA, 0):][:image.tags.get(DT_RELASZ, 0)]
    for offset, kind, index, addend in struct.iter_unpack("<QIIq", records):
        target = {ABS64: image.symbol(index).value, RELATIVE64: 0}[kind] + addend
        lines.append(f"{image.name_of(offset)} <- type {kind} {image.name_of(target)}")
    yield from sorted(lines)


if __name__ == "__main__":
    mode, path = sys.argv[1:]
    elf = Elf(path)
    print(elf.identity, *{"interface": interface, "contents": contents, "loaded": loaded}[mode](elf), sep="\n")
