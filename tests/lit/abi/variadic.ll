; Unnamed arguments reach a callee of either compiler, also when the pointer to them is itself on the stack.
; RUN: %execute --processors=gfx1100 --wave32
; RUN: %execute --processors=gfx803 --no-llc

;--- caller
declare hidden i32 @weigh(i32, ...)
declare hidden i32 @crowded(<30 x i32>, ...)

; LAUNCH: main 120
; EXPECT: out == [n for i in lanes for n in (i + 2 * 7 + 3 * (i + 5) + 4 * 100, 0, i + 9)]
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pair = alloca { i32, i32 }, addrspace(5)
  %more = add i32 %id, 5
  %whole = insertvalue { i32, i32 } { i32 poison, i32 100 }, i32 %more, 0
  store { i32, i32 } %whole, ptr addrspace(5) %pair
  %a = call i32 (i32, ...) @weigh(i32 4, i32 %id, i32 7, ptr addrspace(5) byval({ i32, i32 }) %pair)
  %b = call i32 (i32, ...) @weigh(i32 0)
  %wide = zext i32 %id to i64
  %high = shl i64 %wide, 32
  %c = call i32 (<30 x i32>, ...) @crowded(<30 x i32> splat (i32 9), i8 1, i64 %high)
  %ab = insertvalue [3 x i32] poison, i32 %a, 0
  %bc = insertvalue [3 x i32] %ab, i32 %b, 1
  %all = insertvalue [3 x i32] %bc, i32 %c, 2
  %slot = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id
  store [3 x i32] %all, ptr addrspace(1) %slot
  ret void
}

;--- callees
; The sum of each argument times its position.
define hidden i32 @weigh(i32 %count, ...) {
entry:
  %list = alloca ptr, addrspace(5)
  %copy = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  call void @llvm.va_copy.p5(ptr addrspace(5) %copy, ptr addrspace(5) %list)
  %first = load ptr, ptr addrspace(5) %copy
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %done = icmp eq i32 %i, %count
  br i1 %done, label %exit, label %body
body:
  %at = getelementptr i32, ptr %first, i32 %i
  %value = load i32, ptr %at
  %next = add i32 %i, 1
  %term = mul i32 %value, %next
  %more = add i32 %sum, %term
  br label %test
exit:
  call void @llvm.va_end.p5(ptr addrspace(5) %list)
  ret i32 %sum
}

define hidden i32 @crowded(<30 x i32> %named, ...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %first = load ptr, ptr addrspace(5) %list
  %at = getelementptr i8, ptr %first, i32 8
  %high = load i32, ptr %at
  %last = extractelement <30 x i32> %named, i32 29
  %sum = add i32 %high, %last
  ret i32 %sum
}
