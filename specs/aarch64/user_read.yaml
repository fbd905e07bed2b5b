about: With perf_user_access, a task reads an event that asks for it straight from its counter, which has the width that it asks for.
since: "5.17"
requires: [aarch64]
sysctl: { perf_user_access: 1 }

# Bit 0 of config1 is the term `long`, and bit 1 is `rdpmc`. Every PMU has a cycle counter of 64 bits.
matrix:
  counter:
    instructions_32: { event: instructions, config1: 2, width: 32, index: 1..31 }
    cycles_32: { event: cycles, config1: 2, width: 32, index: 1..32 }
    cycles_64: { event: cycles, config1: 3, width: 64, index: 1..32 }

events:
  work: { event: "${counter.event}:uD", config1: $counter.config1, ring: 1 }

workload:
  - map: { name: page, event: work, size: 2 pages }
  - spin: { loops: 1_000_000 }
  - read: { event: work, name: before }
  - read_page: { region: page, name: direct }
  - read: { event: work, name: after }

expect:
  - { page: work, is: { cap_user_rdpmc: true, pmc_width: $counter.width } }
  - { reads: direct, is: { index: $counter.index, value: { all_of: ["> before.value", "< after.value"] } } }

snapshot: none
