// Buffer range checks and formats, atomics, and the apertures of flat addresses.
// RUN: %assemble32
// RUN: swell-run %t.hsaco --strict --groups 1 --group-size 1 --kernel test --arg out:%t.out:64
.include "kernel.inc"

kernel test, lds=1024, scratch=16
  load_pointer
  s_mov_b64 s[8:9], s[2:3]
  s_mov_b32 s10, 8
  s_mov_b32 s11, 0x31016fac // raw, 32_FLOAT, components in order

  // Only the first 8 bytes are in range, and each dword is checked by itself.
  given 0x11, 0x22, 0x80ff0033
  buffer_store_b96 v[2:4], off, s[8:11], 0
  gives 0, global_load_b32 v1, v0, s[2:3] offset:8
  global_store_b32 v0, v4, s[2:3] offset:8
  gives 0x22, buffer_load_b64 v[1:2], off, s[8:11], 0 offset:4
  expect_lane v2, 0, 0
  gives 0, buffer_load_b32 v1, off, s[8:11], 8
  gives 0x22, buffer_atomic_add_u32 v1, off, s[8:11], 4 glc

  s_mov_b32 s10, 64
  gives 0xffffff80, buffer_load_i8 v1, off, s[8:11], 11
  gives 0x0033ff80, buffer_load_d16_hi_u8 v1, off, s[8:11], 8
  gives 0x3e4ccccd, tbuffer_load_format_xyzw v[1:4], off, s[8:11], 8 format:[BUF_FMT_8_8_8_8_UNORM]
  expect_lane v3, 0, 1.0
  gives 0x33, tbuffer_load_format_xy v[1:2], off, s[8:11], 8 format:[BUF_FMT_16_16_SINT]
  expect_lane v2, 0, 0xffff80ff
  given 1.0, -2.0
  tbuffer_store_format_xy v[2:3], off, s[8:11], 12 format:[BUF_FMT_16_16_FLOAT]
  gives 0xc0003c00, buffer_load_format_x v1, off, s[8:11], 12

  // Records of 8 bytes, of which there are two.
  s_or_b32 s9, s9, 8 << 16
  s_mov_b64 s[10:11], 2
  s_mov_b32 s11, 0x01016fac
  given 1, 2
  gives 0xc0003c00, buffer_load_b32 v1, v2, s[8:11], 0 idxen offset:4
  gives 0, buffer_load_b32 v1, v3, s[8:11], 0 idxen

  // The word at 0 is 0x11.
  given 5, 0x11
  gives 0x11, global_atomic_cmpswap_b32 v1, v0, v[2:3], s[2:3] glc
  gives 5, global_atomic_inc_u32 v1, v0, v2, s[2:3] glc
  gives 0, global_atomic_dec_u32 v1, v0, v3, s[2:3] glc
  gives 0x11, global_atomic_csub_u32 v1, v0, v2, s[2:3] glc
  gives 12, global_load_b32 v1, v0, s[2:3]

  ds_store_2addr_stride64_b32 v0, v2, v3 offset0:1 offset1:2
  gives 0x11, ds_load_b32 v1, v0 offset:512
  gives 5, ds_cmpstore_rtn_b32 v1, v0, v3, v2 offset:256
  gives 0x11, ds_rsub_rtn_u32 v1, v0, v2 offset:256
  gives -12, ds_mskor_rtn_b32 v1, v0, v2, v3 offset:256
  s_mov_b32 m0, 256
  gives -15, ds_append v1

  given 0x12345678
  ds_store_b16_d16_hi v0, v2
  gives 0x1234, ds_load_u16 v1, v0
  gives 0x00121234, ds_load_u8_d16_hi v1, v0 offset:1

  s_mov_b64 s[4:5], src_shared_base
  given 256, s5
  gives -14, flat_load_b32 v1, v[2:3]
  s_mov_b64 s[4:5], src_private_base
  given 8, s5, 77
  flat_store_b32 v[2:3], v4 offset:4
  gives 77, scratch_load_b32 v1, off, off offset:12
  s_endpgm
