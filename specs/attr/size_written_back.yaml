about: The size that comes back with E2BIG covers every field that the kernel takes.
since: "6.3"

events:
  # config3 ends at byte 136.
  longest: { event: dummy:u, config3: 1 }
  refused: { event: dummy:u, size: 8, fails: E2BIG }

expect:
  - attr: refused
    is: { size: ">= 136" }
