# The specs in this folder unwind the stacks of frames.c, and are checked by their expectations alone.
shared:
  frames: ../programs/frames.c
  cflags: [-O2, -g0, -fomit-frame-pointer, -fno-optimize-sibling-calls, -fasynchronous-unwind-tables]

defaults:
  snapshot: none
