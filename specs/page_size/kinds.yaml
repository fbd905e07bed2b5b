about: File pages, shared pages and the zero page are base pages too.
since: "5.11"

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, data_page_size] }

workload:
  - map: { name: read_only, size: 4K, file: one, prot: r }
  - map: { name: copied, size: 4K, file: two }
  - map: { name: shared, size: 4K, shared: true }
  - map: { name: zero, size: 4K }
  - load: read_only
  - store: copied
  - store: shared
  - load: zero

expect:
  - { samples: faults, count: 4, all: { data_page_size: 4K } }
