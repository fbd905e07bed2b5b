about: The times that a BPF program reads from its event lie between those of the reads before and after it.
links:
  - https://git.kernel.org/torvalds/c/09f5e7dc7ad7
use: shared.yaml

matrix:
  target: $watching

definitions:
  - &run { spin: { for: 1ms } }

setup: $target.setup

events:
  keeper: $target.keeper
  out: { event: bpf-output, period: 1, sample: [raw] }
  stores: { <<: $target.keys, event: "mem:cell/8:w:u", period: 1, read: $both }

workload:
  - $target.enter
  - map: { name: cell, size: 1 page, populate: true }
  - [bpf: { name: reader, output: out, read_own: true }, attach: { event: stores, bpf: reader }]
  - [*run, store: cell, read: { event: stores, name: one }]
  - [sleep: 2ms, *run, store: cell, read: { event: stores, name: two }]
  - [disable: stores, *run, enable: stores, *run, store: cell, read: { event: stores, name: three }]

# A reading is the value, the enabled time, the running time and the helper's result.
expect:
  - samples: out
    all: { raw.u64@24: 0 }
    sequence:
      - { raw.u64@8: 750us..one.time_enabled, raw.u64@16: 750us..one.time_running }
      - { raw.u64@8: one.time_enabled + 750us..two.time_enabled, raw.u64@16: one.time_running + 750us..two.time_running }
      - { raw.u64@8: two.time_enabled + 750us..three.time_enabled, raw.u64@16: two.time_running + 750us..three.time_running }
