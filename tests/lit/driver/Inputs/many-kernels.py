"""Prints a module large enough for threads. The kernels whose numbers are the arguments cannot be compiled."""

import sys

for number in range(200):
    print(f"define amdgpu_kernel void @k{number}(ptr addrspace(1) %out) {{")
    print("  %v0 = call i32 @llvm.amdgcn.workitem.id.x()")
    steps = 100 + number * 37 % 400
    for i in range(steps):
        print(f"  %v{i + 1} = {('mul', 'xor', 'add')[i % 3]} i32 %v{i}, {2 * (number + i) + 3}")
    if str(number) in sys.argv:
        print('  call void asm sideeffect "no_such_instruction", ""()')
    print(f"  store i32 %v{steps}, ptr addrspace(1) %out\n  ret void\n}}")
