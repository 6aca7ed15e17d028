; Names that are no identifiers, or that the assembler or YAML would take for something else, survive assembly.
; RUN: %agree llvm-mc %s
; RUN: %agree lld %s

target triple = "amdgcn-amd-amdhsa"

@v0 = addrspace(1) global i32 1
@vcc_lo = hidden addrspace(1) global i32 2
@abs = internal addrspace(1) global i32 3
@.str = private addrspace(1) global i32 4
@"a b,c\22d\5Ce" = addrspace(1) global i32 5
@0 = internal addrspace(1) global i32 6
@"\01größe" = addrspace(1) global ptr addrspace(1) @"a b,c\22d\5Ce"
@empty = addrspace(1) global [0 x i8] zeroinitializer

define amdgpu_kernel void @"2 + 2"(i32 %no) {
  store volatile i32 0, ptr addrspace(1) @v0
  store volatile i32 0, ptr addrspace(1) @vcc_lo
  store volatile i32 0, ptr addrspace(1) @abs
  store volatile i32 0, ptr addrspace(1) @.str
  store volatile i32 0, ptr addrspace(1) @"a b,c\22d\5Ce"
  store volatile i32 0, ptr addrspace(1) @0
  ret void
}

@"line\0Abreak" = addrspace(1) global i32 7

define amdgpu_kernel void @"k\22\0A.end_amdgpu_metadata\0A\5C'#"(i32 %"a\22\0A: b") {
  store volatile i32 0, ptr addrspace(1) @"line\0Abreak"
  ret void
}

define amdgpu_kernel void @"two\0Alines"() {
  ret void
}

define amdgpu_kernel void @true() {
  ret void
}

define amdgpu_kernel void @s() {
  ret void
}
