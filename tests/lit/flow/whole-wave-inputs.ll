; Whole-wave code in a divergent branch sees an argument, and a value loaded before a store, in the lanes that are elsewhere.
; RUN: %execute
; RUN: %execute --no-llc --max-vgprs=8 --max-sgprs=24

; LAUNCH: neighbours 64 --group-size 64 --arg data
; EXPECT: out == [(i ^ 1) + word(4 * (i ^ 1)) if i % 2 else 3 * i + 1 for i in range(64)]
define amdgpu_kernel void @neighbours(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %loaded = load i32, ptr addrspace(1) %source
  store i32 0, ptr addrspace(1) %slot
  %parity = and i32 %id, 1
  %even = icmp eq i32 %parity, 0
  br i1 %even, label %alone, label %together
alone:
  %triple = mul i32 %id, 3
  %own = add i32 %triple, 1
  store i32 %own, ptr addrspace(1) %slot
  br label %exit
together:
  %sum = add i32 %id, %loaded
  %swapped = call i32 @llvm.amdgcn.ds.swizzle(i32 %sum, i32 1055)
  %theirs = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %swapped)
  store i32 %theirs, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
