; A constant that does not fit the instruction moves to the base, in both directions and for both units.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [word(at + 128 * i) for i in range(7)]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: s_add_u32 {{.*}} 0xffd24000
; CHECK-DAG: offset:-1728
; CHECK-DAG: offset:-4{{$}}
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_add_u32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %hidden = call i32 asm "", "=s,0"(i32 0)
  %back0 = xor i32 %hidden, 3000000
  %base0 = getelementptr i8, ptr addrspace(4) %in, i32 %back0
  %at0 = getelementptr i8, ptr addrspace(4) %base0, i64 -3000000
  %value0 = load i32, ptr addrspace(4) %at0, align 4
  store i32 %value0, ptr addrspace(1) %out, align 4
  %back1 = xor i32 %hidden, 8328
  %base1 = getelementptr i8, ptr addrspace(4) %in, i32 %back1
  %at1 = getelementptr i8, ptr addrspace(4) %base1, i64 -8200
  %value1 = load i32, ptr addrspace(4) %at1, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %value1, ptr addrspace(1) %out.1, align 4
  %back2 = xor i32 %hidden, 4356
  %base2 = getelementptr i8, ptr addrspace(4) %in, i32 %back2
  %at2 = getelementptr i8, ptr addrspace(4) %base2, i64 -4100
  %value2 = load i32, ptr addrspace(4) %at2, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %value2, ptr addrspace(1) %out.2, align 4
  %back3 = xor i32 %hidden, 388
  %base3 = getelementptr i8, ptr addrspace(4) %in, i32 %back3
  %at3 = getelementptr i8, ptr addrspace(4) %base3, i64 -4
  %value3 = load i32, ptr addrspace(4) %at3, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %value3, ptr addrspace(1) %out.3, align 4
  %back4 = xor i32 %hidden, -3584
  %base4 = getelementptr i8, ptr addrspace(4) %in, i32 %back4
  %at4 = getelementptr i8, ptr addrspace(4) %base4, i64 4096
  %value4 = load i32, ptr addrspace(4) %at4, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %value4, ptr addrspace(1) %out.4, align 4
  %back5 = xor i32 %hidden, -11652
  %base5 = getelementptr i8, ptr addrspace(4) %in, i32 %back5
  %at5 = getelementptr i8, ptr addrspace(4) %base5, i64 12292
  %value5 = load i32, ptr addrspace(4) %at5, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i32 %value5, ptr addrspace(1) %out.5, align 4
  %back6 = xor i32 %hidden, -1999232
  %base6 = getelementptr i8, ptr addrspace(4) %in, i32 %back6
  %at6 = getelementptr i8, ptr addrspace(4) %base6, i64 2000000
  %value6 = load i32, ptr addrspace(4) %at6, align 4
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i32 %value6, ptr addrspace(1) %out.6, align 4
  ret void
}
