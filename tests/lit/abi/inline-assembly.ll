; Inline assembly without instructions passes tied operands through, in the bank that it names.
; RUN: %execute

; LAUNCH: tied 160 --arg u64:0x500000006 --arg u32:6
; EXPECT: out == [n for i in lanes for n in (i + 6, 5, i + 3, 6 + i)]
define amdgpu_kernel void @tied(ptr addrspace(1) %out, i64 %uniform, i32 %low) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %id64 = zext i32 %id to i64
  %scalar = call i64 asm "; keep $0 scalar", "=s,0"(i64 %uniform)
  %sum = add i64 %scalar, %id64
  %wide = call i64 asm sideeffect "", "=v,0"(i64 %sum)
  %both = call { i32, i32 } asm sideeffect "// two\0A\09; lines", "=v,=v,1,0"(i32 3, i32 %id)
  %a = extractvalue { i32, i32 } %both, 0
  %b = extractvalue { i32, i32 } %both, 1
  %third = add i32 %a, %b
  %moved = call i32 asm "", "=v,0"(i32 %low)
  %named = call i32 asm "", "={v9},{v9}"(i32 %id)
  %fourth = add i32 %moved, %named
  %p0 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 0
  %p2 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 2
  %p3 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 3
  store i64 %wide, ptr addrspace(1) %p0
  call void asm sideeffect "", "~{memory}"()
  store i32 %third, ptr addrspace(1) %p2
  call void asm sideeffect "; uses $0", "v,~{v0},~{s0}"(i32 %third)
  store i32 %fourth, ptr addrspace(1) %p3
  ret void
}
