"""Writes a test for execute.py: loads whose indices are random chains of extensions and operations with constants.

usage: indices.py SEED

Each operation gets a random choice of the flags that are true of it in every lane, and the chains start from numbers at
which they are likely to wrap. A last offset brings each address back to the data.
"""

import operator
import random
import sys

LANES = range(40)
LOADS = 60
STARTS = [0, 3, -1, -20, 2**31 - 20, 2**31, 2**30 - 7]
OPERATIONS = {"add": operator.add, "or": operator.or_, "shl": operator.lshift, "mul": operator.mul}
SPACES = {"ptr addrspace(1)": 64, "ptr addrspace(3)": 32, "ptr addrspace(5)": 32, "ptr": 64}


def signed(number: int, bits: int) -> int:
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


class Kernel:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []

    def emit(self, text: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def some(self, flags: dict[str, bool]) -> str:
        return "".join(f"{flag} " for flag, holds in flags.items() if holds and self.random.random() < 0.8)

    def operate(self, name: str, values: list[int], bits: int) -> tuple[str, list[int]]:
        opcode = self.random.choice(list(OPERATIONS))
        number = self.random.randrange(4) if opcode == "shl" else self.random.choice([1, 2, 3, 12, 64, -1, -24, 2**30])
        apply = OPERATIONS[opcode]
        flags = {"disjoint": all(value & number % 2**bits == 0 for value in values)}
        if opcode != "or":
            exact = [apply(signed(value, bits), number) for value in values]
            flags = {
                "nuw": all(apply(value, number % 2**bits) < 2**bits for value in values),
                "nsw": all(result == signed(result, bits) for result in exact),
            }
        name = self.emit(f"{opcode} {self.some(flags)}i{bits} {name}, {number}")
        return name, [apply(value, number) % 2**bits for value in values]

    def index(self) -> tuple[str, list[int]]:
        """A typed operand, and its value in each lane."""
        start = self.random.randrange(len(STARTS))
        name, values, bits = self.emit(f"add i32 %id, %start{start}"), [(i + STARTS[start]) % 2**32 for i in LANES], 32
        for _ in range(self.random.randrange(6)):
            if bits == 64 or self.random.random() < 0.7:
                name, values = self.operate(name, values, bits)
            elif self.random.random() < 0.5:
                name, bits = self.emit(f"zext {self.some({'nneg': max(values) < 2**31})}i32 {name} to i64"), 64
            else:
                name, bits = self.emit(f"sext i32 {name} to i64"), 64
                values = [signed(value, 32) % 2**64 for value in values]
        return f"i{bits} {name}", [signed(value, bits) for value in values]

    def load(self, slot: int) -> None:
        """Stores the lane's dword of the data, if the address is right."""
        space = self.random.choice(list(SPACES))
        pointer, bits = f"%base{list(SPACES).index(space)}", SPACES[space]
        index, values = self.index()
        scale = self.random.choice([1, 1, 4, 12])
        offsets = [signed(4 * i - value * scale, bits) for i, value in zip(LANES, values)]
        table = ", ".join(f"i{bits} {offset}" for offset in offsets)
        back = self.emit(f"extractelement <{len(LANES)} x i{bits}> <{table}>, i32 %id")
        pointer = self.emit(f"getelementptr i8, {space} {pointer}, i{bits} {back}")
        pointer = self.emit(f"getelementptr [{scale} x i8], {space} {pointer}, {index}")
        value = self.emit(f"load i32, {space} {pointer}, align 4")
        target = self.emit(f"getelementptr [{len(LANES)} x i32], ptr addrspace(1) %out, i32 {slot}, i32 %id")
        self.lines.append(f"  store i32 {value}, ptr addrspace(1) {target}")


def main() -> None:
    kernel = Kernel(int(sys.argv[1]))
    for slot in range(LOADS):
        kernel.load(slot)
    arguments = " ".join(f"--arg u32:{start % 2**32}" for start in STARTS)
    parameters = ", ".join(f"i32 %start{i}" for i in range(len(STARTS)))
    body = "\n".join(kernel.lines)
    print(f"""; LAUNCH: loads {LOADS * len(LANES)} --arg data {arguments}
; EXPECT: out == [word(4 * i) for i in lanes] * {LOADS}
@tile = internal addrspace(3) global [40 x i32] poison
define amdgpu_kernel void @loads(ptr addrspace(1) %out, ptr addrspace(1) %base0, {parameters}) {{
  %base2 = alloca [40 x i32], addrspace(5)
  %base1 = getelementptr i8, ptr addrspace(3) @tile, i32 0
  %hidden = call ptr addrspace(1) asm "", "=v,0"(ptr addrspace(1) %base0)
  %address = ptrtoint ptr addrspace(1) %hidden to i64
  %base3 = inttoptr i64 %address to ptr
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.memcpy(ptr addrspace(3) align 4 %base1, ptr addrspace(1) align 4 %base0, i32 160, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %base2, ptr addrspace(1) align 4 %base0, i32 160, i1 false)
{body}
  ret void
}}""")


if __name__ == "__main__":
    main()
