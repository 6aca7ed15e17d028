; An index that may wrap keeps its own address: `inbounds` does not say that it is positive. With `nsw`, the two loads merge.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK-LABEL:   {{^}}may_wrap:
; CHECK-COUNT-2: global_load_b32
define i32 @may_wrap(ptr addrspace(1) %middle, i32 %index) {
  %next = add i32 %index, 1
  %wide = sext i32 %index to i64
  %wide.next = sext i32 %next to i64
  %first = getelementptr inbounds i32, ptr addrspace(1) %middle, i64 %wide
  %second = getelementptr inbounds i32, ptr addrspace(1) %middle, i64 %wide.next
  %a = load i32, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(1) %second
  %difference = sub i32 %a, %b
  ret i32 %difference
}

; CHECK-LABEL: {{^}}cannot_wrap:
; CHECK:       global_load_b64
define i32 @cannot_wrap(ptr addrspace(1) %middle, i32 %index) {
  %next = add nsw i32 %index, 1
  %wide = sext i32 %index to i64
  %wide.next = sext i32 %next to i64
  %first = getelementptr inbounds i32, ptr addrspace(1) %middle, i64 %wide
  %second = getelementptr inbounds i32, ptr addrspace(1) %middle, i64 %wide.next
  %a = load i32, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(1) %second
  %difference = sub i32 %a, %b
  ret i32 %difference
}
