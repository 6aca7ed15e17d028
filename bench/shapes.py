#!/usr/bin/env python3
"""Writes a module that grows with N, in a shape that tends to make a back end superlinear."""

import argparse
import random
from collections.abc import Callable

GLOBAL = "ptr addrspace(1)"


class Text:
    """Collects lines of IR."""

    def __init__(self) -> None:
        self.lines = ['target triple = "amdgcn-amd-amdhsa"']
        self.random = random.Random(1)

    def add(self, *lines: str) -> None:
        self.lines += lines

    def let(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.add(f"{name} = {instruction}")
        return name

    def kernel(self, name: str = "shape") -> None:
        self.add(f"define amdgpu_kernel void @{name}({GLOBAL} %memory, i32 %n) {{", "entry:",
                 "%id = call i32 @llvm.amdgcn.workitem.id.x()",
                 f"%own = getelementptr i32, {GLOBAL} %memory, i32 %id")

    def at(self, offset: int, base: str = "%own") -> str:
        return self.let(f"getelementptr i8, {GLOBAL} {base}, i64 {offset}")

    def load(self, offset: int, kind: str = "i32", base: str = "%own") -> str:
        return self.let(f"load {kind}, {GLOBAL} {self.at(offset, base)}")

    def mix(self, a: str, b: str, kind: str = "i32") -> str:
        return self.let(f"xor {kind} {self.let(f'mul {kind} {a}, {b}')}, {b}")

    def fold(self, values: list[str], result: str = "%id") -> str:
        for value in values:
            result = self.mix(result, value)
        return result

    def store_if_odd(self, value: str) -> None:
        label = f"b{len(self.lines)}"
        self.add(f"br i1 {self.let(f'trunc i32 {value} to i1')}, label %{label}, label %{label}.end", f"{label}:",
                 f"store i32 {value}, {GLOBAL} %own", f"br label %{label}.end", f"{label}.end:")

    def finish(self, result: str, kind: str = "i32") -> None:
        self.add(f"store {kind} {result}, {GLOBAL} %own", "ret void", "}")


def loop_nest(text: Text, n: int) -> None:
    """divergent loops nested N deep, which count in memory"""
    text.kernel()
    for level in range(n):
        text.add(f"br label %head{level}", f"head{level}:", f"store volatile i32 {level}, {GLOBAL} %own")
    for level in reversed(range(n)):
        again = text.let(f"icmp eq i32 {text.load(4 * level)}, {level}")
        text.add(f"br i1 {again}, label %head{level}, label %exit{level}", f"exit{level}:")
    text.finish("%id")


def counted_nest(text: Text, n: int) -> None:
    """loops nested N deep, each with a counter that lives through those inside it"""
    text.kernel()
    for level in range(n):
        before = f"head{level - 1}" if level else "entry"
        text.add(f"br label %head{level}", f"head{level}:",
                 f"%i{level} = phi i32 [ 0, %{before} ], [ %next{level}, %latch{level} ]")
    text.add(f"store volatile i32 %i{n - 1}, {GLOBAL} %own", f"br label %latch{n - 1}")
    for level in reversed(range(n)):
        text.add(f"latch{level}:", f"%next{level} = add i32 %i{level}, 1")
        again = text.let(f"icmp ult i32 %next{level}, %n")
        text.add(f"br i1 {again}, label %head{level}, label %{f'latch{level - 1}' if level else 'exit'}")
    text.add("exit:")
    text.finish("%id")


def vectors(text: Text, n: int) -> None:
    """arithmetic and a shuffle on vectors of N elements"""
    text.kernel()
    kind = f"<{n} x i32>"
    a, b = text.load(0, kind), text.load(4 * n, kind)
    mask = ", ".join(f"i32 {i}" for i in text.random.sample(range(2 * n), n))
    shuffled = text.let(f"shufflevector {kind} {a}, {kind} {text.mix(a, b, kind)}, {kind} <{mask}>")
    text.finish(text.mix(shuffled, b, kind), kind)


def allocas(text: Text, n: int) -> None:
    """N small arrays, indexed by a variable"""
    text.kernel()
    arrays = [text.let("alloca [2 x i32], addrspace(5)") for _ in range(n)]
    index, value = text.let("and i32 %id, 1"), "%id"
    for array in arrays:
        element = text.let(f"getelementptr i32, ptr addrspace(5) {array}, i32 {index}")
        text.add(f"store i32 {value}, ptr addrspace(5) {element}")
        value = text.mix(value, text.let(f"load i32, ptr addrspace(5) {text.random.choice(arrays)}"))
    text.finish(value)


def call_chain(text: Text, n: int) -> None:
    """N functions, each of which calls the next"""
    text.kernel()
    text.finish(text.let("call i32 @f0(i32 %id)"))
    for level in range(n):
        text.add(f"define internal i32 @f{level}(i32 %x) {{")
        inner = f"call i32 @f{level + 1}(i32 %x)" if level + 1 < n else "call i32 @llvm.amdgcn.workgroup.id.y()"
        text.add(f"ret i32 {text.mix('%x', text.let(inner))}", "}")


def calls(text: Text, n: int) -> None:
    """N calls, across which 60 values live"""
    text.add("declare i32 @callee(i32)")
    text.kernel()
    values = [text.load(4 * i) for i in range(60)]
    for _ in range(n):
        values[text.random.randrange(60)] = text.let(f"call i32 @callee(i32 {text.fold(values[:1], values[-1])})")
        text.random.shuffle(values)
    text.finish(text.fold(values))


def spill(text: Text, n: int, base: str) -> None:
    text.kernel()
    values = [text.load(4 * i, base=base) for i in range(400)]
    for step in range(n):
        first, second = text.random.sample(range(len(values)), 2)
        values[first] = text.mix(values[first], values[second])
        if step % 50 == 0:
            text.store_if_odd(values[first])
    text.finish(text.fold(values))


def vector_spills(text: Text, n: int) -> None:
    """N steps and some branches on 400 divergent values"""
    spill(text, n, "%own")


def scalar_spills(text: Text, n: int) -> None:
    """the same on uniform values"""
    spill(text, n, "%memory")


def live_through(text: Text, n: int) -> None:
    """N values that live through N / 10 branches"""
    text.kernel()
    values = [text.load(4 * i) for i in range(n)]
    for value in values[::10]:
        text.store_if_odd(value)
    text.finish(text.fold(values))


def small_elements(text: Text, n: int) -> None:
    """N steps on vectors of bytes and of halves"""
    text.kernel()
    octets, halves = text.load(0, "<8 x i8>"), text.load(8, "<4 x half>")
    for step in range(n):
        mask = ", ".join(f"i32 {i}" for i in text.random.sample(range(16), 8))
        other = text.let(f"bitcast <4 x half> {halves} to <8 x i8>")
        octets = text.let(f"shufflevector <8 x i8> {text.mix(octets, other, '<8 x i8>')}, <8 x i8> {other}, "
                          f"<8 x i32> <{mask}>")
        text.add(f"store i8 {text.let(f'extractelement <8 x i8> {octets}, i32 3')}, {GLOBAL} {text.at(step)}")
        halves = text.let(f"fmul <4 x half> {halves}, {text.let(f'bitcast <8 x i8> {octets} to <4 x half>')}")
    text.finish(halves, "<4 x half>")


def neighbours(text: Text, n: int) -> None:
    """N loads and then N stores of adjacent words, in random order"""
    text.kernel()
    values = [text.load(4 * i) for i in text.random.sample(range(n), n)]
    for i, value in zip(text.random.sample(range(n), n), values):
        text.add(f"store i32 {value}, {GLOBAL} {text.at(4 * i)}")
    text.add("ret void", "}")


def early_exits(text: Text, n: int) -> None:
    """a loop with N divergent exits to one block"""
    text.kernel()
    text.add("br label %b0")
    edges = []
    for i in range(n):
        text.add(f"b{i}:")
        value = text.let(f"load volatile i32, {GLOBAL} %own")
        text.add(f"br i1 {text.let(f'icmp eq i32 {value}, {i}')}, label %exit, label %b{(i + 1) % n}")
        edges.append(f"[ {value}, %b{i} ]")
    text.add("exit:")
    text.finish(text.let(f"phi i32 {', '.join(edges)}"))


def variables(text: Text, n: int) -> None:
    """N kernels, each with a variable in LDS and one in global memory"""
    for i in range(n):
        text.add(f"@local{i} = internal addrspace(3) global i32 poison", f"@global{i} = addrspace(1) global i32 {i}")
        text.kernel(f"shape{i}")
        text.add(f"store volatile i32 %id, ptr addrspace(3) @local{i}")
        text.finish(text.let(f"load i32, {GLOBAL} @global{i}"))


def many_kernels(text: Text, n: int) -> None:
    """N kernels of about 400 instructions"""
    for i in range(n):
        text.kernel(f"shape{i}")
        values = [text.load(4 * j) for j in range(20)]
        for step in range(150):
            values[step % 20] = text.mix(*text.random.sample(values, 2))
            if step % 30 == 0:
                text.store_if_odd(values[step % 20])
        text.finish(text.fold(values))


# Each with an N at which it takes some tens of milliseconds.
SHAPES: dict[str, tuple[Callable[[Text, int], None], int]] = {
    shape.__name__: (shape, n) for shape, n in (
        (loop_nest, 300), (counted_nest, 100), (vectors, 400), (allocas, 500), (call_chain, 300), (calls, 500),
        (vector_spills, 2000), (scalar_spills, 2000), (live_through, 500), (small_elements, 200), (neighbours, 1000),
        (early_exits, 500), (variables, 200), (many_kernels, 20))}


def generate(shape: str, n: int) -> str:
    text = Text()
    SHAPES[shape][0](text, n)
    return "\n".join(text.lines) + "\n"


def main() -> None:
    listing = "".join(f"  {name:16}{shape.__doc__}\n" for name, (shape, _) in SHAPES.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog="shapes:\n" + listing,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shape", choices=SHAPES, metavar="SHAPE")
    parser.add_argument("n", type=int, metavar="N")
    options = parser.parse_args()
    print(generate(options.shape, options.n), end="")


if __name__ == "__main__":
    main()
