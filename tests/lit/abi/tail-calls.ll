; A tail call is a jump, which hands on hidden inputs and restores what the caller keeps. Nothing unwinds from an invoke.
; RUN: %execute --wave32
; RUN: %execute --processors=gfx900 --no-llc
; RUN: swell -mcpu=gfx1100 %t/module1.ll -o - | FileCheck %s

;--- kernel
declare hidden i32 @relay(i32, i32)
declare i32 @personality(...)

; LAUNCH: main 40
; EXPECT: out == [10 * (i + 1) + 3 + i + 5 * i for i in lanes]
define amdgpu_kernel void @main(ptr addrspace(1) %out) personality ptr @personality {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = call i32 asm sideeffect "v_mul_u32_u24 v40, 5, $1", "={v40},v"(i32 %id)
  %result = invoke i32 @relay(i32 3, i32 %id) to label %done unwind label %caught
done:
  %sum = add i32 %result, %kept
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
caught:
  landingpad { ptr, i32 } cleanup
  ret void
}

define hidden i32 @finish(i32 %tens, i32 %units) noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %tens, 10
  %both = add i32 %scaled, %units
  %sum = add i32 %both, %id
  ret i32 %sum
}

;--- relay
declare hidden i32 @finish(i32, i32)

; CHECK-LABEL: {{^}}relay:
; CHECK-NOT:   s_swappc
; CHECK:       s_setpc_b64 s[16:17]
define hidden i32 @relay(i32 %a, i32 %b) {
  %next = call i32 asm sideeffect "v_mov_b32 v40, 1\0A v_or_b32 $0, 0, $1", "=v,v,~{v40}"(i32 %b)
  %more = add i32 %next, 1
  %result = musttail call i32 @finish(i32 %more, i32 %a)
  ret i32 %result
}
