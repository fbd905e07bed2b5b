about: The data page size is that of the page just faulted in, with or without `addr` in the sample.
since: "5.11"

matrix:
  pages:
    base: { kind: base, size: 1 page, region: 2 pages }
    thp: { kind: thp, size: 1 huge, region: 2 huge }
    hugetlb: { kind: hugetlb, size: 1 huge, region: 2 huge }
  beside: [[], [addr]]

events:
  faults: { event: minor-faults:u, period: 1, sample: [data_page_size, $beside] }

workload:
  - map: { name: heap, size: $pages.region, pages: $pages.kind }
  - store: heap
  - store: heap+$pages.size

expect:
  - { samples: faults, count: 2, all: { data_page_size: $pages.size } }
