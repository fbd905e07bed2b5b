about: File pages, shared pages and the zero page are base pages too.
since: "5.11"

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, data_page_size] }

workload:
  - map: { name: read_only, size: 1 page, file: one, prot: r }
  - map: { name: copied, size: 1 page, file: two }
  - map: { name: shared, size: 1 page, shared: true }
  - map: { name: zero, size: 1 page }
  - load: read_only
  - store: copied
  - store: shared
  - load: zero

expect:
  - { samples: faults, count: 4, all: { data_page_size: 1 page } }
