# The specs in this folder run a 32-bit x86 program, and are checked by their expectations alone.
defaults:
  requires: [x86_64, ia32]
  snapshot: none
