; A chain of musttail calls takes stack only where lanes part, however long it is.
; RUN: %execute --no-llc --wave32
; RUN: %execute --no-llc --processors=gfx900,gfx1200

; The two call each other from one of several exits.
define i32 @odd(i32 %n, i32 %sum) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %total = add i32 %sum, %id
  ret i32 %total
step:
  %less = sub i32 %n, 1
  %more = add i32 %sum, 3
  %result = musttail call i32 @even(i32 %less, i32 %more)
  ret i32 %result
}

define i32 @even(i32 %n, i32 %sum) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 %sum
step:
  call void asm sideeffect "v_mov_b32 v40, 1", "~{v40}"()
  %less = sub i32 %n, 1
  %more = add i32 %sum, 1
  %result = musttail call i32 @odd(i32 %less, i32 %more)
  ret i32 %result
}

; LAUNCH: mutual 40 --dynamic-stack 1024
; EXPECT: out == [2 * (300 + i) + (i - 1) * (i % 2) + 5 * i for i in lanes]
define amdgpu_kernel void @mutual(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = call i32 asm sideeffect "v_mul_u32_u24 v40, 5, $1", "={v40},v"(i32 %id)
  %depth = add i32 %id, 300
  %result = call i32 @even(i32 %depth, i32 0)
  %sum = add i32 %result, %kept
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; An indirect call, with an argument in SGPRs, others on the stack that change places, and a result in memory.
define [33 x i32] @step(i32 inreg %left, [31 x i32] %filler, i32 %count, ptr addrspace(5) byval(i32) %a,
                        ptr addrspace(5) byval(i32) %b) noinline {
  %less = sub i32 %left, 1
  %more = add i32 %count, 1
  %limit = extractvalue [31 x i32] %filler, 30
  %done = icmp eq i32 %more, %limit
  %next = select i1 %done, ptr @stop, ptr @step
  %result = musttail call [33 x i32] %next(i32 inreg %less, [31 x i32] %filler, i32 %more,
                                           ptr addrspace(5) byval(i32) %b, ptr addrspace(5) byval(i32) %a)
  ret [33 x i32] %result
}

define [33 x i32] @stop(i32 inreg %left, [31 x i32] %filler, i32 %count, ptr addrspace(5) byval(i32) %a,
                        ptr addrspace(5) byval(i32) %b) noinline {
  %first = load i32, ptr addrspace(5) %a
  %second = load i32, ptr addrspace(5) %b
  %difference = sub i32 %first, %second
  %sum = add i32 %difference, %left
  %result = insertvalue [33 x i32] zeroinitializer, i32 %sum, 32
  ret [33 x i32] %result
}

; LAUNCH: threaded 40 --dynamic-stack 1024
; EXPECT: out == [1000 - (100 + i % 3) + (i - 7) * (-1) ** (i % 3) for i in lanes]
define amdgpu_kernel void @threaded(ptr addrspace(1) %out) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %id, ptr addrspace(5) %a
  store i32 7, ptr addrspace(5) %b
  %extra = urem i32 %id, 3
  %limit = add i32 %extra, 100
  %filler = insertvalue [31 x i32] zeroinitializer, i32 %limit, 30
  %all = call [33 x i32] @step(i32 inreg 1000, [31 x i32] %filler, i32 0, ptr addrspace(5) byval(i32) %a,
                               ptr addrspace(5) byval(i32) %b)
  %result = extractvalue [33 x i32] %all, 32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

; Each round gives back what it has allocated.
define amdgpu_gfx i32 @allocating(i32 %n, i32 %sum, i32 inreg %stride) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 %sum
step:
  %own = alloca i32, i32 8, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %own
  %stored = load volatile i32, ptr addrspace(5) %own
  %less = sub i32 %n, %stride
  %more = add i32 %sum, %stored
  %result = musttail call amdgpu_gfx i32 @allocating(i32 %less, i32 %more, i32 inreg %stride)
  ret i32 %result
}

; LAUNCH: graphics 40 --dynamic-stack 1024
; EXPECT: out == [sum(range(0, 201, 2)) + i for i in lanes]
define amdgpu_kernel void @graphics(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call amdgpu_gfx i32 @allocating(i32 200, i32 %id, i32 inreg 2)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
