; PAL's metadata keeps what the front end wrote, and gains the same registers as from llc.
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 --check -filetype=obj %s -o %t.o
; RUN: llvm-readelf --notes %t.o | FileCheck %s
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 %s -o - | llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj | llvm-readelf --notes - | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj %s -o - | llvm-readelf --notes - | FileCheck %s

; CHECK:      .ps:
; CHECK-NEXT:   .entry_point: _amdgpu_ps_main
; CHECK-NEXT:   .entry_point_symbol: pixel
; CHECK-NEXT:   .scratch_memory_size: 0
; CHECK:      .vs:
; CHECK:        .entry_point_symbol: vertex
; CHECK:      .registers:
; CHECK-NEXT:   11274: 36634624
; CHECK-NEXT:   11275: 66
; CHECK-NEXT:   11338: 137297920
; CHECK-NEXT:   11339: 0
; CHECK-NEXT:   11794: 3769565184
; CHECK-NEXT:   11795: 0
; CHECK-NEXT:   41395: 2
; CHECK-NEXT:   41396: 2
; CHECK-NEXT:   41398: 32768
; CHECK-NEXT:   41685: 8388608
; CHECK:      .shader_functions:
; CHECK-NEXT:   helper:

define amdgpu_ps float @pixel(<2 x float>, <2 x float> %center) {
  %i = extractelement <2 x float> %center, i32 0
  ret float %i
}

define amdgpu_vs void @vertex() {
  ret void
}

define amdgpu_gfx void @helper() {
  ret void
}

; {"amdpal.pipelines": [{".registers": {11275: 66}}]}
!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\81\B0amdpal.pipelines\91\81\AA.registers\81\CD\2C\0B\42"}
