// What compilers do not make: packed texels, short descriptors, and mistakes. tests/lit/image has the rest.
// RUN: %assemble32
// DEFINE: %{image} = --arg image:format=8_8_snorm,size=4x2,out=%t.texels
.include "kernel.inc"

// Puts the first argument's descriptor in s[16:23], and the coordinates 1, 1 in v2 and v3.
.macro load_image
  load_pointer
  s_load_b256 s[16:23], s[2:3]
  s_waitcnt lgkmcnt(0)
  given 1, 1
.endm

// RUN: %passes packed %{image}
kernel packed
  load_image
  v_mov_b32 v4, 0x1234817f
  image_store_pck v4, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D unorm
  gives 0x817f, image_load_pck v1, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D
  gives 0xffff817f, image_load_pck_sgn v1, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D
  gives 1.0, image_load v1, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D
  gives -1.0, image_load v1, [v3, v2], s[16:23] dmask:2 dim:SQ_RSRC_IMG_2D
  gives 0, image_load v1, v[2:3], s[16:23] dim:SQ_RSRC_IMG_2D
  // With r128, the last four SGPRs are not read. Otherwise they would give a pitch.
  s_load_b128 s[20:23], s[2:3]
  gives 1.0, image_load v1, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D r128
  s_endpgm

// RUN: %passes unbound %{image}
kernel unbound
  load_image
  s_mov_b64 s[16:17], 0
  s_mov_b64 s[18:19], 0
  gives 0, image_load v1, v[2:3], s[16:23] dmask:8 dim:SQ_RSRC_IMG_2D r128
  s_endpgm

// Lanes 1 and 2 are off, and their coordinates still make a gradient of two texels.
// RUN: %passes inactive_neighbours --arg image:format=32_float,size=8x8,levels=4
kernel inactive_neighbours
  load_image
  s_mov_b64 s[24:25], 0
  s_mov_b64 s[26:27], 0
  given 0, 0
  s_mov_b32 s4, 0x3e800000
  v_writelane_b32 v2, s4, 1
  s_mov_b32 exec_lo, 1
  gives 1.0, image_get_lod v1, v[2:3], s[16:23], s[24:27] dmask:2 dim:SQ_RSRC_IMG_2D
  s_endpgm

// With nothing to report, the status keeps what it held.
// RUN: %passes status %{image}
kernel status
  load_image
  v_mov_b32 v1, 7
  gives 7, image_load v[0:1], v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D tfe
  s_endpgm

// RUN: %breaks early_read %{image} 2>&1 | FileCheck %s --check-prefix=EARLY-READ
// RUN: %cured early_read %{image}
// EARLY-READ: missing-wait: v1 is read without a wait for vmcnt(0)
kernel early_read
  load_image
  image_get_resinfo v1, v2, s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D
  cure s_waitcnt vmcnt(0)
  v_mov_b32 v2, v1
  s_endpgm

// RUN: %breaks early_status %{image} 2>&1 | FileCheck %s --check-prefix=EARLY-STATUS
// EARLY-STATUS: missing-wait: v5 is read
kernel early_status
  load_image
  image_sample_lz v4, v[2:3], s[16:23], s[20:23] dmask:1 dim:SQ_RSRC_IMG_2D lwe
  v_mov_b32 v2, v5
  s_endpgm

// RUN: %breaks early_descriptor %{image} 2>&1 | FileCheck %s --check-prefix=EARLY-DESCRIPTOR
// EARLY-DESCRIPTOR: missing-wait: s20 is read
kernel early_descriptor
  load_image
  s_load_b128 s[20:23], s[2:3], 16
  image_load v1, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D
  s_endpgm

// RUN: %breaks atomic --arg image:format=32_uint,size=2x2 2>&1 | FileCheck %s --check-prefix=READ-ONLY
// RUN: %breaks atomic --arg image:format=32_uint,size=2x2,resident=12 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: %breaks atomic --arg image:format=8_uint,size=2x2 2>&1 | FileCheck %s --check-prefix=NARROW
// RUN: %breaks atomic --arg image:format=32_uint,type=buffer 2>&1 | FileCheck %s --check-prefix=NO-IMAGE
// READ-ONLY: read-only:
// MISSING: out-of-range: a load of 4 bytes {{.*}} is at offset 12 of argument 0
// NARROW: bad-descriptor: an atomic on 4 bytes is on an image with texels of 1
// NO-IMAGE: bad-descriptor: the descriptor's type is not that of an image
kernel atomic
  load_image
  image_atomic_add v4, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D unorm
  s_endpgm

// RUN: %breaks tiled %{image} 2>&1 | FileCheck %s --check-prefix=TILED
// TILED: unsupported: tiled images are not emulated
kernel tiled
  load_image
  s_bitset1_b32 s19, 20
  image_load v1, v[2:3], s[16:23] dmask:1 dim:SQ_RSRC_IMG_2D
  s_endpgm

// DEFINE: %{refuses} = not swell-run %t.hsaco --kernel tiled --groups 1 --group-size 1
// RUN: %{refuses} --arg image:size=2x2 2> %t.log
// RUN: %{refuses} --arg image:format=7_unorm 2>> %t.log
// RUN: %{refuses} --arg image:format=8_unorm,type=3d,size=2x2 2>> %t.log
// RUN: %{refuses} --arg image:format=8_unorm,in=%s 2>> %t.log
// RUN: %{refuses} --arg sampler:wrap=1 2>> %t.log
// RUN: %{refuses} --arg sampler --element image:format=8_unorm 2>> %t.log
// RUN: FileCheck %s --check-prefix=USAGE < %t.log
// USAGE: an image needs a format
// USAGE: '7_unorm' is not a value of format
// USAGE: the size of a 3d image has 3 numbers, unlike '2x2'
// USAGE: bytes, and the image of argument 0 has 1
// USAGE: 'wrap' is not a setting
// USAGE: --element takes an image after an image, or a sampler after a sampler
