; Code object version 4 has other hidden arguments, keeps the apertures in the queue, and guesses at a stack's size.
; RUN: %execute --processors=gfx803,gfx1100 --wave32
; With recursion, llc sets the descriptor's bit for a dynamic stack, which this version reserves.
; RUN: sed 's/%%rest = .*/%%rest = add i32 0, 0/; s/) noinline/) noinline norecurse/' %s > %t/flat.ll
; RUN: sh %S/../object/Inputs/agree.sh %t/agree llc %t/flat.ll -mtriple=amdgcn-amd-amdhsa
; RUN: sh %S/../object/Inputs/agree.sh %t/agree llvm-mc %s

@shared = internal addrspace(3) global [40 x i32] poison

define internal i32 @read(ptr %pointer, i32 %depth) noinline {
  %done = icmp eq i32 %depth, 0
  br i1 %done, label %base, label %step
base:
  %value = load volatile i32, ptr %pointer
  ret i32 %value
step:
  %less = sub i32 %depth, 1
  %rest = call i32 @read(ptr %pointer, i32 %less)
  %sum = add i32 %rest, 1
  ret i32 %sum
}

; LAUNCH: main 40 --global-offset 0,700
; EXPECT: out == [i + 700 + 5 for i in lanes]
define amdgpu_kernel void @main(ptr addrspace(1) %out) "amdgpu-no-default-queue" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i32 8
  %offset = load i32, ptr addrspace(4) %field
  %value = add i32 %id, %offset
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store volatile i32 %value, ptr addrspace(3) %own
  %flat = addrspacecast ptr addrspace(3) %own to ptr
  %result = call i32 @read(ptr %flat, i32 5)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
