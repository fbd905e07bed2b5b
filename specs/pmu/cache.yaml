about: A generic cache event counts the accesses that it names.

events:
  loads: L1-dcache-loads:uD

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - load: { region: heap, times: 1_000_000, stride: 0 }

expect:
  - counter: loads
    is: { value: ">= 99% * 1_000_000" }

snapshot: none
