; A function that must call itself as a tail call takes no stack, however deep each lane goes.
; RUN: %execute --no-llc --wave32

define internal i32 @triangle(i32 %n, i32 %sum) noinline {
  %own = alloca i32, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %own
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 %sum
step:
  %less = sub i32 %n, 1
  %more = add i32 %sum, %n
  %result = musttail call i32 @triangle(i32 %less, i32 %more)
  ret i32 %result
}

; LAUNCH: main 40 --dynamic-stack 0
; EXPECT: out == [sum(range(20 * i + 1)) for i in lanes]
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %depth = mul i32 %id, 20
  %result = call i32 @triangle(i32 %depth, i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
