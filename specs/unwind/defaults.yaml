# The specs in this folder unwind the stacks of C programs, and are checked by their expectations alone.
defaults:
  snapshot: none
