about: An open that succeeds, or fails for anything but its size, leaves the caller's attr as it was.

events:
  accepted: { event: cpu-clock:u, freq: 100, size: 96, start: disabled }
  refused: { event: dummy:u, size: 96, read: 0x8000, fails: EINVAL }

expect:
  - attr: accepted
    is: { type: 1, size: 96, sample_freq: 100, freq: 1, sample_max_stack: 0 }
  - attr: refused
    is: { size: 96 }
