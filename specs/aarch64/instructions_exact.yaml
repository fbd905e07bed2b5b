about: A counter of instructions in user mode is exact, so each further turn of a two-instruction loop adds two.
requires: [aarch64]

matrix:
  counter: { 32_bits: { config1: 0 }, 64_bits: { config1: 1 } } # bit 0 is the term `long`
  between:
    nothing: []
    sleep: [sleep: 1ms]
    faults: [advise: { region: heap, advice: dontneed }, touch: heap]
    pause: [disable: counted, spin: { loops: 50_000 }, enable: counted]

events:
  counted: { <<: $counter, event: instructions:uD }

# The two stretches differ only in the number of turns, so the steps' own instructions cancel out.
workload:
  - map: { name: heap, size: 4 pages }
  - read: { event: counted, name: begun }
  - [spin: { loops: 1_000_000 }, $between, spin: { loops: 1_000 }]
  - read: { event: counted, name: short }
  - [spin: { loops: 3_000_000 }, $between, spin: { loops: 1_007 }]
  - read: { event: counted, name: long }

expect:
  - { reads: long, is: { value: 2 * short.value - begun.value + 2 * 2_000_007 } }

snapshot: none
