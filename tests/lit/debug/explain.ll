; --explain names what limits occupancy, what makes a descriptor divergent, and the peak that causes spills.
; RUN: opt -passes=debugify -mtriple=amdgcn-amd-amdhsa %s -o %t.bc
; DEFINE: %{explain} = swell -mcpu=gfx1100 --check --max-vgprs=24 %t.bc --explain
; RUN: %{explain} | FileCheck %s
; RUN: %{explain}=json > %t.json
; RUN: swell -mcpu=gfx1100 --max-vgprs=24 %t.bc -o %t.s && %python %S/Inputs/report.py %t.json %t.s
; RUN: %{explain} -o %t.html && FileCheck %s --check-prefix=PAGE --implicit-check-not='<script' < %t.html
; RUN: not %{explain}=pdf 2>&1 | FileCheck %s --check-prefix=USAGE
; USAGE: --explain=pdf is not one of text, json and html

@tile = addrspace(3) global [8192 x i32] poison

; CHECK-LABEL: kernel <script>\09
; CHECK:       Occupancy: 4 of 16 waves per SIMD, limited by 32768 bytes of LDS
; CHECK:       32768 bytes of LDS: 4 waves; more with 26214 or fewer
; PAGE:        <h2 id="f0"><small>kernel</small> &lt;script&gt;\09</h2>
define amdgpu_kernel void @"<script>\09"() "amdgpu-flat-work-group-size"="128,128" {
  store volatile i32 0, ptr addrspace(3) @tile
  ret void
}

; CHECK-LABEL: kernel lookup
; CHECK:       Occupancy: 16 of 16 waves per SIMD{{$}}
; CHECK:       Waterfall loop for a buffer store at {{.*}}explain.ll:6:1
; CHECK-NEXT:    it needs %buffer (load) at {{.*}}explain.ll:5:1
; CHECK:         which depends on %id (call llvm.amdgcn.workitem.id.x)
; CHECK-NEXT:    which differs between lanes: each lane has a work-item id of its own
define amdgpu_kernel void @lookup(ptr addrspace(4) %buffers) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr <4 x i32>, ptr addrspace(4) %buffers, i32 %id
  %buffer = load <4 x i32>, ptr addrspace(4) %entry
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: function crowded
; CHECK:       Spill of {{[0-9]+}} dwords from VGPRs{{.*}}: pressure peaks at 34 in {{.*}}explain.ll:9:1 {{.*}} budget of 24
; CHECK-NEXT:    16 dwords of %1 (load)
; CHECK-NEXT:    16 dwords of %<b> (load)
; PAGE:        16 dwords of %&lt;b&gt; (load)
; PAGE:        <svg
; PAGE:        class="row spill"{{.*}}scratch_store
define void @crowded(ptr addrspace(1) %p) {
  %"<b>" = load volatile <16 x i32>, ptr addrspace(1) %p
  %1 = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <16 x i32> %"<b>", ptr addrspace(1) %p
  store volatile <16 x i32> %1, ptr addrspace(1) %p
  ret void
}
