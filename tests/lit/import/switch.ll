; Switches with ranges, shared targets, wide selectors and impossible defaults.
; RUN: %execute

; LAUNCH: tree 40
; LET: cases = {-3: 1, -2: 1, -1: 1, 0: 2, 1: 7, 2: 3, 5: 4, 6: 4, 7: 4, 9: 5, 11: 2, 12: 7, 13: 6, 20: 3, 21: 3}
; EXPECT: out == [cases.get(i - 5, 0) for i in lanes]
define amdgpu_kernel void @tree(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %shifted = sub i32 %id, 5
  %key = trunc i32 %shifted to i8
  switch i8 %key, label %other [
    i8 -3, label %one    i8 -2, label %one   i8 -1, label %one   i8 0, label %two    i8 1, label %join
    i8 2, label %three   i8 5, label %four   i8 6, label %four   i8 7, label %four   i8 9, label %five
    i8 11, label %two    i8 12, label %join  i8 13, label %six   i8 14, label %other i8 20, label %three
    i8 21, label %three
  ]
one:
  br label %join
two:
  br label %join
three:
  br label %join
four:
  br label %join
five:
  br label %join
six:
  br label %join
other:
  br label %join
join:
  %result = phi i32 [ 7, %entry ], [ 7, %entry ], [ 1, %one ], [ 2, %two ], [ 3, %three ], [ 4, %four ], [ 5, %five ],
                    [ 6, %six ], [ 0, %other ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

define internal i32 @classify(i128 %wide, i64 %long) noinline {
  switch i128 %wide, label %rest [ i128 0, label %zero  i128 79228162514264337593543950336, label %one ]
zero:
  ret i32 10
one:
  ret i32 11
rest:
  switch i64 %long, label %never [ i64 8589934592, label %two  i64 12884901888, label %three ]
two:
  ret i32 12
three:
  ret i32 13
never:
  unreachable
}

; LAUNCH: wide 40
; EXPECT: out == [10 + i % 4 for i in lanes]
define amdgpu_kernel void @wide(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %key = and i32 %id, 3
  %key128 = zext i32 %key to i128
  %key64 = zext i32 %key to i64
  %wide = shl i128 %key128, 96
  %long = shl i64 %key64, 32
  %result = call i32 @classify(i128 %wide, i64 %long)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
