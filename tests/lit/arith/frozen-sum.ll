; An addend moves out of an index only if the sum does not wrap, which `freeze` takes back.
; RUN: swell -mcpu=gfx1100 %s -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}promised:
; CHECK:       global_load_b32 {{.*}} offset:20
define i32 @promised(ptr addrspace(1) %base, i32 %i) {
  %sum = add nsw i32 %i, 5
  %address = getelementptr i32, ptr addrspace(1) %base, i32 %sum
  %value = load i32, ptr addrspace(1) %address
  ret i32 %value
}

; CHECK-LABEL: {{^}}frozen:
; CHECK:       global_load_b32 {{.*}}, off{{$}}
define i32 @frozen(ptr addrspace(1) %base, i32 %i) {
  %sum = add nsw i32 %i, 5
  %index = freeze i32 %sum
  %address = getelementptr i32, ptr addrspace(1) %base, i32 %index
  %value = load i32, ptr addrspace(1) %address
  ret i32 %value
}
