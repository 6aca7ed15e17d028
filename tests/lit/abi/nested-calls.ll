; Values survive calls that only some lanes make, through recursion, and through frames with strict alignment.
; RUN: %execute

;--- callers
declare hidden i32 @triangle(i32)
declare hidden i32 @misalignment(i32)

; LAUNCH: some_lanes 40 --arg u32:1000
; EXPECT: out == [1000 + 3 * i + (sum(range(i % 8 + 1)) + i if i % 3 == 0 else 0) for i in lanes]
define amdgpu_kernel void @some_lanes(ptr addrspace(1) %out, i32 %bias) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = mul i32 %id, 3
  %third = urem i32 %id, 3
  %chosen = icmp eq i32 %third, 0
  br i1 %chosen, label %calls, label %join
calls:
  %depth = and i32 %id, 7
  %first = call i32 @triangle(i32 %depth)
  %second = call i32 @misalignment(i32 %id)
  %both = add i32 %first, %second
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %both, %calls ]
  %partial = add i32 %result, %kept
  %sum = add i32 %partial, %bias
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

define hidden i32 @triangle_below(i32 %n) {
  %less = sub i32 %n, 1
  %result = call i32 @triangle(i32 %less)
  ret i32 %result
}

;--- callees
declare hidden i32 @triangle_below(i32)

define hidden i32 @triangle(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 0
step:
  %rest = call i32 @triangle_below(i32 %n)
  %sum = add i32 %rest, %n
  ret i32 %sum
}

; Gives its argument, plus whatever its variable's address lacks of being aligned.
define hidden i32 @misalignment(i32 %x) {
  %pad = alloca i32, addrspace(5)
  %aligned = alloca i32, align 128, addrspace(5)
  %address = alloca ptr addrspace(5), addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %aligned
  store volatile i32 -1, ptr addrspace(5) %pad
  store volatile ptr addrspace(5) %aligned, ptr addrspace(5) %address
  %bits = load volatile i32, ptr addrspace(5) %address
  %low = and i32 %bits, 127
  %value = load volatile i32, ptr addrspace(5) %aligned
  %sum = add i32 %value, %low
  ret i32 %sum
}
