about: A 32-bit counter loses no count when it wraps, and agrees with a 64-bit one.
requires: [aarch64]
timeout: 60s

events:
  narrow: { event: instructions:uD, read: [group] }
  wide: { event: instructions:u, group: narrow, config1: 1 } # bit 0 is the term `long`

workload:
  - read: { event: narrow, name: begun }
  - spin: { loops: 1_000 }
  - read: { event: narrow, name: short }
  - spin: { loops: 2_200_001_000 }
  - read: { event: narrow, name: long }

expect:
  - reads: long
    is:
      values.value:
        - 2 * short.values.0.value - begun.values.0.value + 4_400_000_000
        - 2 * short.values.1.value - begun.values.1.value + 4_400_000_000

snapshot: none
