"""Prints a test for execute.py: a loop of matrix instructions, each with its own accumulator of 16 registers.

usage: accumulators.py ACCUMULATORS

The factors are the same in all lanes, so a step adds twice their product to every element.
"""

import sys

count = int(sys.argv[1])
each = range(count)

print(f"""
; LAUNCH: test {count * 16 * 64} --group-size 64 --arg data --arg u32:3
; LET: start = lambda i: data[i % 1024 + i // 1024]
; EXPECT: out == [bits(start(i) + 3 * 2 * (i // 1024 + 1) * 4) for i in range({count * 1024})]
define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %data, i32 %trips) #0 {{
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in = getelementptr <16 x i8>, ptr addrspace(1) %data, i32 %id""")
for i in each:
    print(f"""\
  %from{i} = getelementptr i8, ptr addrspace(1) %in, i32 {i}
  %bytes{i} = load <16 x i8>, ptr addrspace(1) %from{i}, align 1
  %start{i} = uitofp <16 x i8> %bytes{i} to <16 x float>""")
print("  br label %loop\nloop:\n  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]")
for i in each:
    print(f"  %c{i} = phi <16 x float> [ %start{i}, %entry ], [ %d{i}, %loop ]")
for i in each:
    operands = f"float {i + 1}.0, float 4.0, <16 x float> %c{i}, i32 0, i32 0, i32 0"
    print(f"  %d{i} = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32({operands})")
print("""\
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %exit
exit:""")
for i in each:
    print(f"""\
  %index{i} = add i32 %id, {64 * i}
  %to{i} = getelementptr <16 x float>, ptr addrspace(1) %out, i32 %index{i}
  store <16 x float> %d{i}, ptr addrspace(1) %to{i}""")
print('  ret void\n}\nattributes #0 = { "amdgpu-flat-work-group-size"="64,64" }')
