; Variables have the bytes, sections, linkage and visibility that llc gives them.
; RUN: %agree llc %s
; RUN: %agree llvm-mc %s
; RUN: %agree lld %s

target triple = "amdgcn-amd-amdhsa"

@text = addrspace(4) constant [6 x i8] c"swell\00"
@padded = addrspace(4) constant {i8, i64, i16} {i8 1, i64 -2, i16 3}
@packed = addrspace(4) constant <{i8, i32}> <{i8 1, i32 2}>
@nested = addrspace(1) global [2 x {i16, [2 x float]}] [{i16, [2 x float]} {i16 1, [2 x float] [float 1.5, float -0.0]}, {i16, [2 x float]} zeroinitializer]
@triples = addrspace(4) constant [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 poison, i32 6>]
@reals = protected addrspace(4) constant {half, bfloat, double} {half 1.0, bfloat 2.0, double 3.0}
@odd_widths = addrspace(1) global {i1, i24, i128} {i1 true, i24 -2, i128 18446744073709551617}
@bits = addrspace(1) global <10 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1>
@splat = addrspace(1) global <4 x i16> splat (i16 7)
@zeros = weak addrspace(1) global [1000 x i32] zeroinitializer, align 8192
@unset = hidden addrspace(1) global i64 poison
@constant_zeros = addrspace(4) constant [3 x i32] zeroinitializer
@lds_null = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@number = addrspace(1) global ptr addrspace(1) inttoptr (i64 4096 to ptr addrspace(1))
@local = internal addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@pointers = addrspace(1) global {i32, ptr, ptr addrspace(1), i64, ptr} {
  i32 9,
  ptr addrspacecast (ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i64 2) to ptr),
  ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @local, i64 3),
  i64 add (i64 ptrtoint (ptr addrspace(1) @unset to i64), i64 4),
  ptr @function}
@other_name = alias [6 x i8], ptr addrspace(4) @text
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @local to ptr)], section "llvm.metadata"

define void @function() {
  ret void
}
