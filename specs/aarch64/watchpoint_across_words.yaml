about: A watchpoint whose bytes lie in two aligned words is refused.
requires: [aarch64]

events:
  across: { event: "mem:0x10006/4:w:u", fails: EINVAL }

known_bug:
  bug: arm64-watchpoint-spills
  errno: 0
