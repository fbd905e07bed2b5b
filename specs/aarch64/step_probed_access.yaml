about: An access that has a uprobe hits a watchpoint once, though both step past it.
requires: [aarch64]

events:
  written: "mem:heap/8:w:u"
  probed: "uprobe:store.access8"

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, width: 8, times: 5 }

expect:
  - { counter: {}, count: 2, all: { value: 5 } }
