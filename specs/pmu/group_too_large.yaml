about: A sibling that its group could never run with is refused at the open.

# Arm CPUs have up to 31 counters, and not all of them count branches. x86-64 CPUs have at most ten.
per_arch:
  x86_64: { event: "branches:u", most: 16, fit: 1..9 }
  aarch64: { event: "instructions:u", most: 40, fit: 1..31 }

events:
  leader: { event: $arch.event, start: disabled }
  siblings: { event: $arch.event, group: leader, copies: { most: $arch.most, until: EINVAL } }
  software: { event: minor-faults:u, group: leader }

expect:
  - counter: siblings
    is: { copies: $arch.fit }

snapshot: none
