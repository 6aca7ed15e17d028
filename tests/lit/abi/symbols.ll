; Aliases, weak and external symbols resolve across the objects of both compilers.
; RUN: %execute --wave32

;--- user
@table = external addrspace(1) global [2 x i32]
@second = external addrspace(1) global i32
@missing = extern_weak addrspace(1) global i32
declare i32 @other_name(i32)

define weak i32 @replaced() noinline {
  ret i32 1
}

; LAUNCH: main 4
; EXPECT: out == [2, 30, 41, 1]
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %a = call i32 @replaced()
  %b = load i32, ptr addrspace(1) @table
  %element = load i32, ptr addrspace(1) @second
  %c = call i32 @other_name(i32 %element)
  %isNull = icmp eq ptr addrspace(1) @missing, null
  %d = zext i1 %isNull to i32
  %va = insertelement <4 x i32> poison, i32 %a, i32 0
  %vb = insertelement <4 x i32> %va, i32 %b, i32 1
  %vc = insertelement <4 x i32> %vb, i32 %c, i32 2
  %vd = insertelement <4 x i32> %vc, i32 %d, i32 3
  store <4 x i32> %vd, ptr addrspace(1) %out, align 4
  ret void
}

;--- library
@table = addrspace(1) global [2 x i32] [i32 30, i32 40], section "tables"
@second = alias i32, getelementptr (i32, ptr addrspace(1) @table, i32 1)
@other_name = alias i32 (i32), ptr @increment

define i32 @replaced() {
  ret i32 2
}

define internal i32 @increment(i32 %x) align 128 {
  %result = add i32 %x, 1
  ret i32 %result
}
