// The one hazard of images on gfx10.3.
// RUN: %assemble(gfx1030)
.include "kernel.inc"

// RUN: %breaks nsa_exec 2>&1 | grep 'nsa-exec: it has 0 of the 1'
kernel nsa_exec
  s_mov_b64 exec, -1
  image_sample_c_d v1, [v2, v4, v6, v8, v10, v12, v14], s[8:15], s[16:19] dmask:1 dim:SQ_RSRC_IMG_2D
  s_endpgm
