; Code reaches functions and variables of every visibility, whether Swell links it or ld.lld does.
; RUN: %agree llvm-mc %s
; RUN: %agree lld %s
; DEFINE: %{launch} = --kernel sum --groups 1 --group-size 1 --arg out:%t.out:4
; DEFINE: %{check} = od -An -tu4 %t.out | FileCheck %s
; RUN: swell-run %t.ours %{launch} && %{check}
; RUN: rm %t.out && swell-run %t.theirs %{launch} && %{check}

; CHECK: {{^ *}}654321{{$}}

target triple = "amdgcn-amd-amdhsa"

@preemptible = addrspace(1) global i32 1
@protected = protected addrspace(1) global i32 20
@table = internal addrspace(4) constant [2 x i32] [i32 0, i32 300]
@target = hidden addrspace(1) global [2 x i32] [i32 0, i32 4000]
@pointer = addrspace(4) externally_initialized constant ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @target, i64 1)
@zero = internal addrspace(1) global i32 0

define i32 @exported(i32 %x) noinline {
  %y = add i32 %x, 50000
  ret i32 %y
}

define amdgpu_kernel void @sum(ptr addrspace(1) %out) {
  %a = load volatile i32, ptr addrspace(1) @preemptible
  %b = load volatile i32, ptr addrspace(1) @protected
  %element = getelementptr i32, ptr addrspace(4) @table, i32 %a
  %c = load i32, ptr addrspace(4) %element
  %p = load ptr addrspace(1), ptr addrspace(4) @pointer
  %d = load i32, ptr addrspace(1) %p
  %z = load volatile i32, ptr addrspace(1) @zero
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %all = add i32 %abcd, %z
  %e = call i32 @exported(i32 %all)
  %f = call i32 @later(i32 %e)
  store i32 %f, ptr addrspace(1) %out
  ret void
}

define internal i32 @later(i32 %x) noinline {
  %y = add i32 %x, 600000
  ret i32 %y
}
