; One lane adds for the whole wave, and each lane still gets a ticket of its own.
; RUN: %execute
; RUN: %execute --no-llc --max-vgprs=8 --max-sgprs=16
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}tickets:
; CHECK:       s_bcnt1_i32_b32
; CHECK:       global_atomic_add_u32
; LAUNCH: tickets 41 --arg u32:5
; LET: takers = [i for i in lanes if i % 3]
; EXPECT: out[0] == 5 * len(takers)
; EXPECT: sorted(out[1 + i] for i in takers) == range(0, 5 * len(takers), 5)
; EXPECT: [out[1 + i] for i in lanes if i % 3 == 0] == [77] * 14
define amdgpu_kernel void @tickets(ptr addrspace(1) %out, i32 %step) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %third = urem i32 %id, 3
  %takes = icmp ne i32 %third, 0
  br i1 %takes, label %take, label %exit
take:
  %ticket = atomicrmw add ptr addrspace(1) %out, i32 %step syncscope("agent") monotonic
  br label %exit
exit:
  %result = phi i32 [ %ticket, %take ], [ 77, %entry ]
  %next = add i32 %id, 1
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %next
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: {{^}}countdown:
; LAUNCH: countdown 82
; EXPECT: out[:2] == [-120, -1]
; EXPECT: sorted(-out[2 + 2 * i] % 2**32 for i in lanes) == range(0, 120, 3)
define amdgpu_kernel void @countdown(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %old = atomicrmw sub ptr addrspace(1) %out, i64 3 syncscope("agent") monotonic
  %next = add i32 %id, 1
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %next
  store i64 %old, ptr addrspace(1) %slot
  ret void
}
