about: A raw event counts what its number stands for.
requires: [hardware]

# The number of the event that counts retired instructions. Intel and AMD have the same one.
per_arch:
  x86_64: { number: r00c0 }
  aarch64: { number: r0008 }

events:
  retired: "${arch.number}:uD"

workload:
  - spin: { loops: 10_000_000 }

expect:
  - { counter: retired, is: { value: ">= 99% * 20_000_000" } } # 2 instructions per iteration; 1% is for errata

snapshot: none
