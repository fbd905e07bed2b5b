about: A raw event counts what its number stands for.
requires: [hardware]

events:
  # Retired instructions, on Intel and on AMD.
  retired: r00c0:uD

workload:
  - spin: { loops: 10_000_000 }

expect:
  - { counter: retired, is: { value: ">= 99% * 20_000_000" } } # 2 instructions per iteration; 1% is for errata

snapshot: none
