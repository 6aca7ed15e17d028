; Each planted mistake is found, and only in the kernel that has it.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.a.o
; RUN: swell -mcpu=gfx1100 -filetype=hsaco %s -o %t.b.hsaco
; RUN: swell-diff %t.a.o %t.b.hsaco --strict --stats %t.json | FileCheck %s --check-prefix=SAME
; RUN: FileCheck %s --check-prefix=STATS < %t.json
; SAME:       {{^}}4 same, 0 differ, 0 inconclusive{{$}}
; STATS:      "b": {
; STATS-NEXT:   "code": [[#CODE:]],
; STATS-NEXT:   "cycles": {{[1-9]}}
; STATS-NEXT:   "instructions": {{[1-9]}}
; STATS-NEXT:   "reached": [[#CODE]],

; DEFINE: %{compare} = swell -mcpu=gfx1100 -filetype=obj - -o %t.bad.o && not swell-diff %t.a.o %t.bad.o

; RUN: sed 's/icmp ult i32 %%id/icmp ule i32 %%id/' %s | %{compare} | FileCheck %s --check-prefixes=BOUND,ONE
; BOUND:      differ bounded: the word at
; BOUND-NEXT:   A writes nothing
; BOUND-NEXT:   B writes {{.*}} global_store_b32

; RUN: sed 's/fmul float %%x, %%scale/fadd float %%x, %%scale/' %s | %{compare} | FileCheck %s --check-prefixes=FLOAT,ONE
; FLOAT: differ bounded:
; FLOAT:   only B computes {{.*}} v_add_f32

; RUN: sed 's/xor i32 %%id, 77/xor i32 %%id, 78/' %s | %{compare} | FileCheck %s --check-prefixes=RARE,ONE
; RARE: differ rare:

; RUN: sed 's/add i32 %%item, 5/add i32 %%item, 6/' %s | %{compare} | FileCheck %s --check-prefixes=CHAIN,ONE
; CHAIN: differ chain:

; RUN: sed 's/ptr addrspace(1) @counter, i32 3/ptr addrspace(1) @counter, i32 4/' %s | %{compare} | FileCheck %s --check-prefixes=VARIABLE,ONE
; VARIABLE: differ variable: word 0 of a variable

; ONE: {{^}}3 same, 1 differ, 0 inconclusive{{$}}

; RUN: swell-diff %t.a.o %t.b.hsaco --kernel bounded --mutants 2 --stats %t.json
; RUN: FileCheck %s --check-prefix=MUTANTS < %t.json
; MUTANTS: "caught": 2,
; MUTANTS: "mutants": 2,

target triple = "amdgcn-amd-amdhsa"

@counter = addrspace(1) global i32 0

define amdgpu_kernel void @bounded(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %count, float %scale) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp ult i32 %id, %count
  br i1 %inside, label %work, label %done
work:
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %y = fmul float %x, %scale
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %y, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

; No palette has these values: they must be taken from the comparisons.
define amdgpu_kernel void @rare(ptr addrspace(1) %out, i32 %mode, i32 %key) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store volatile i32 %mode, ptr addrspace(1) %to
  %first = icmp eq i32 %mode, 1237
  br i1 %first, label %next, label %done
next:
  store volatile i32 %key, ptr addrspace(1) %to
  %second = icmp eq i32 %key, 1515870810
  br i1 %second, label %work, label %done
work:
  %value = xor i32 %id, 77
  store volatile i32 %value, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

; Pointers in memory are made valid. The address of a variable differs between the objects, and may be stored.
define amdgpu_kernel void @chain(ptr addrspace(1) %out, ptr addrspace(4) %list) {
  %node = load ptr addrspace(4), ptr addrspace(4) %list
  %item = load i32, ptr addrspace(4) %node
  %value = add i32 %item, 5
  store i32 %value, ptr addrspace(1) %out
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store ptr addrspace(1) @counter, ptr addrspace(1) %second
  ret void
}

define amdgpu_kernel void @variable() {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 3 monotonic
  ret void
}
