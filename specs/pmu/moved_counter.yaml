about: An event that only some counters support displaces a running event to another counter, and both count all the time.
requires: [pebs, mem_stores]

events:
  flexible: { event: "branches:u", read: [time_enabled, time_running] }
  stores:
    event: cpu/mem-stores/upp # on Sapphire Rapids it fits the first counter only
    period: 50_021
    sample: [addr]
    read: [time_enabled, time_running]
    start: disabled

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - spin: { loops: 1_000_000 }
  - read: { event: flexible, name: alone }
  - enable: stores
  - store: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - counter: { event: [flexible, stores] }
    all: { time_running: time_enabled }
  - counter: flexible
    is: { value: "> alone.value" }
  - samples: { event: stores, addr: heap }
    count: ">= 3"

snapshot: none
