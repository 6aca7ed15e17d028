"""Writes a test for execute.py in which COUNT values are live at once.

usage: pressure.py SHAPE COUNT
"""

import sys

HEADER = """; LAUNCH: test {dwords} --arg data
; LET: from functools import reduce
; LET: mix = lambda values: reduce(lambda hash, value: (hash * 33 + value) % 2**32, values, 0)
"""
KERNEL = """define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(4) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()"""
STORE = """  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %hash, ptr addrspace(1) %slot
  ret void
}"""


def load(count: int, per_lane: bool) -> None:
    """%v0 and up, from word i or word i + id. They are volatile, so that they stay ahead of what follows."""
    print(f"  %base = getelementptr i32, ptr addrspace(4) %data, i32 {'%id' if per_lane else 0}")
    for i in range(count):
        print(f"  %a{i} = getelementptr i32, ptr addrspace(4) %base, i32 {i}")
        print(f"  %l{i} = load volatile i32, ptr addrspace(4) %a{i}")
        print(f'  %v{i} = call i32 asm sideeffect "", "={"v" if per_lane else "s"},0"(i32 %l{i})')


def mix(values: list[str]) -> None:
    previous = "0"
    for i, value in enumerate(values):
        name = "%hash" if i == len(values) - 1 else f"%h{i}"
        print(f"  %m{i} = mul i32 {previous}, 33\n  {name} = add i32 %m{i}, {value}")
        previous = name


def backwards(prefix: str, count: int) -> list[str]:
    return [f"%{prefix}{i}" for i in reversed(range(count))]


def rotate(count: int, per_lane: bool) -> None:
    """Phis that pass their values around in one cycle, for as many rounds as the lane's id says, or for five."""
    rounds, start = ("id % 7", "id") if per_lane else ("5", "0")
    print(f"; LET: last = lambda id, i: word(4 * ({start} + (i + {rounds}) % {count}))")
    print(f"; EXPECT: out == [mix(last(id, i) for i in reversed(range({count}))) for id in lanes]")
    print(KERNEL)
    load(count, per_lane)
    print("  %rounds = urem i32 %id, 7" if per_lane else '  %rounds = call i32 asm "", "=s,0"(i32 5)')
    print("  br label %loop\nloop:\n  %round = phi i32 [ 0, %entry ], [ %next, %loop ]")
    for i in range(count):
        print(f"  %p{i} = phi i32 [ %v{i}, %entry ], [ %p{(i + 1) % count}, %loop ]")
    print("  %next = add i32 %round, 1\n  %more = icmp ult i32 %round, %rounds")
    print("  br i1 %more, label %loop, label %exit\nexit:")
    mix(backwards("p", count))
    print(STORE)


def masks(count: int) -> None:
    """Nested branches, each of which keeps a mask until its join. The lane counts the joins that it passes."""
    print(f"; EXPECT: out == [min(id * 11, {count - 1}) + 1 for id in lanes]")
    print(KERNEL)
    print("  %depth = mul i32 %id, 11\n  br label %if0")
    for i in range(count):
        print(f"if{i}:\n  %c{i} = icmp ugt i32 %depth, {i}\n  br i1 %c{i}, label %if{i + 1}, label %join{i}")
    print(f"if{count}:\n  %n{count} = add i32 0, 0\n  br label %join{count - 1}")
    for i in reversed(range(count)):
        inner = f"%if{count}" if i == count - 1 else f"%join{i + 1}"
        print(f"join{i}:\n  %j{i} = phi i32 [ 0, %if{i} ], [ %n{i + 1}, {inner} ]")
        print(f'  %o{i} = call i32 asm sideeffect "", "=v,0"(i32 %j{i})')
        print(f"  %n{i} = add i32 %o{i}, 1\n  br label %{f'join{i - 1}' if i else 'exit'}")
    print("exit:\n  %hash = add i32 %n0, 0")
    print(STORE)


def calls(count: int, private: bool = False) -> None:
    """A kernel, a function with a frame too large for an offset, and a leaf. Each keeps values of both banks, and only
    odd lanes make the calls. Unless they are private, each is a module."""

    def start(callee: str) -> str:
        return "" if private else f";---\n{callee and f'declare hidden i32 @{callee}(i32)'}\n"

    define = f"define {'internal' if private else 'hidden'} i32"

    def body(callee: str | None) -> None:
        for i in range(count):
            print(f"  %x{i} = xor i32 %id, {i}\n  %v{i} = call i32 asm sideeffect \"\", \"=v,0\"(i32 %x{i})")
            print(f'  %s{i} = call i32 asm sideeffect "", "=s,0"(i32 {1000 + i})')
        print("  %odd = trunc i32 %id to i1\n  br i1 %odd, label %then, label %join\nthen:")
        print(f"  %called = call i32 @{callee}(i32 %id)" if callee else "  %called = add i32 %id, 0")
        print("  br label %join\njoin:\n  %inner = phi i32 [ 0, %entry ], [ %called, %then ]")
        mix(["%inner", *backwards("v", count), *backwards("s", count)])

    print(f"; LET: down = range({count - 1}, -1, -1)")
    print("; LET: level = lambda id, inner: mix([inner * (id % 2), "
          "*(id ^ i for i in down), *(1000 + i for i in down)])")
    print("; EXPECT: out == [level(id, level(id, level(id, id))) for id in lanes]")
    print(start("middle") + KERNEL)
    body("middle")
    print(STORE + "\n" + start("leaf") + define + " @middle(i32 %id) {\nentry:")
    print("  %array = alloca [1100 x i32], addrspace(5)")
    print("  %element = getelementptr i32, ptr addrspace(5) %array, i32 %id")
    print("  store volatile i32 %id, ptr addrspace(5) %element")
    body("leaf")
    print("  ret i32 %hash\n}\n" + start("") + define + " @leaf(i32 %id) {\nentry:")
    body(None)
    print("  ret i32 %hash\n}")


def join(count: int, takes_ticket: bool) -> None:
    """Values that all lanes keep across a branch, in which the odd lanes need as many again. So the first are spilled
    or moved in there, and must be back at the join for the lanes that stayed out too."""
    print(f"; LET: kept = lambda id: [word(4 * (id + i)) for i in reversed(range({count}))]")
    print(f"; LET: inner = lambda id: mix(id ^ i for i in range({count})) * (id % 2)")
    print("; LET: wanted = [mix([inner(id), *kept(id)]) for id in lanes]")
    if takes_ticket:
        print("; EXPECT: out[0:40:2] == wanted[0:40:2]\n; EXPECT: out[40] == 3 * 20")
        print("; EXPECT: sorted((out[id] - wanted[id]) % 2**32 for id in lanes if id % 2) == range(0, 3 * 20, 3)")
    else:
        print("; EXPECT: out == wanted")
    print(KERNEL)
    load(count, True)
    print("  %odd = trunc i32 %id to i1\n  br i1 %odd, label %then, label %join\nthen:")
    for i in range(count):
        print(f'  %x{i} = xor i32 %id, {i}\n  %w{i} = call i32 asm sideeffect "", "=v,0"(i32 %x{i})')
    print("  %counter = getelementptr i32, ptr addrspace(1) %out, i32 40")
    ticket = 'atomicrmw add ptr addrspace(1) %counter, i32 3 syncscope("agent") monotonic'
    print(f"  %ticket = {ticket if takes_ticket else 'add i32 0, 0'}\n  %s0 = add i32 0, 0")
    for i in range(count):
        print(f'  %y{i} = call i32 asm sideeffect "", "=v,0"(i32 %w{i})')
        print(f"  %t{i} = mul i32 %s{i}, 33\n  %s{i + 1} = add i32 %t{i}, %y{i}")
    print(f"  br label %join\njoin:\n  %inner = phi i32 [ 0, %entry ], [ %s{count}, %then ]")
    print("  %taken = phi i32 [ 0, %entry ], [ %ticket, %then ]\n  %last = add i32 %v0, %taken")
    mix(["%inner", *backwards("v", count)[:-1], "%last"])
    print(STORE)


def invariants(count: int) -> None:
    """A loop that reads values which were made before it, each from the lane's id and a constant."""
    print(f"; LET: round = lambda id, hash: mix([hash, *(id ^ 1000 + i for i in range({count}))])")
    print("; EXPECT: out == [round(id, round(id, round(id, 0))) for id in lanes]")
    print(KERNEL)
    for i in range(count):
        print(f"  %v{i} = xor i32 %id, {1000 + i}")
    print("  br label %loop\nloop:\n  %round = phi i32 [ 0, %entry ], [ %next, %loop ]")
    print("  %old = phi i32 [ 0, %entry ], [ %hash, %loop ]")
    mix(["%old", *(f"%v{i}" for i in range(count))])
    print("  %next = add i32 %round, 1\n  %more = icmp ult i32 %next, 3")
    print("  br i1 %more, label %loop, label %exit\nexit:")
    print(STORE)


def pairs(count: int) -> None:
    """Each of many branches gives two values, which only the last block combines."""
    print(f"; EXPECT: out == [mix(min(id + i, id * (i % 2 == id % 2) + 7) for i in range({count})) for id in lanes]")
    print(KERNEL + "\n  %odd = trunc i32 %id to i1\n  %even = xor i1 %odd, true\n  br label %if0")
    for i in range(count):
        print(f'if{i}:\n  %a{i} = call i32 asm sideeffect "v_and_b32 $0, -1, $1", "=v,v"(i32 %id)')
        print(f"  br i1 {'%odd' if i % 2 else '%even'}, label %then{i}, label %join{i}\nthen{i}:")
        print(f'  %t{i} = call i32 asm sideeffect "", "=v,0"(i32 %id)\n  br label %join{i}')
        print(f"join{i}:\n  %b{i} = phi i32 [ 0, %if{i} ], [ %t{i}, %then{i} ]\n  br label %if{i + 1}")
    print(f"if{count}:")
    for i in range(count):
        print(f"  %c{i} = add i32 %a{i}, {i}\n  %d{i} = add i32 %b{i}, 7")
        print(f"  %v{i} = call i32 @llvm.umin(i32 %c{i}, i32 %d{i})")
    mix([f"%v{i}" for i in range(count)])
    print(STORE)


SHAPES = {
    "join": lambda count: join(count, False),
    "tickets": lambda count: join(count, True),
    "vectors": lambda count: rotate(count, True),
    "scalars": lambda count: rotate(count, False),
    "masks": masks,
    "calls": calls,
    "private": lambda count: calls(count, True),
    "invariants": invariants,
    "pairs": pairs,
}

if __name__ == "__main__":
    print(HEADER.format(dwords=41 if sys.argv[1] == "tickets" else 40), end="")
    SHAPES[sys.argv[1]](int(sys.argv[2]))
