about: Every byte of a page has that page's size, up to the last one before a page of another size.
since: "5.11"

definitions:
  - &store { period: 1, sample: [addr, data_page_size] }

setup:
  - map: { name: big, size: 2 huge, pages: thp, populate: true }
  - map: { name: small, size: 2 pages, at: big+1 huge, populate: true }

events:
  big_middle: { <<: *store, event: mem:big+257 pages+1/1:w:u }
  big_last: { <<: *store, event: mem:big+1 huge - 1/1:w:u }
  small_first: { <<: *store, event: mem:small/1:w:u }
  small_last: { <<: *store, event: mem:small+1 page - 1/1:w:u }

workload:
  - store: { region: big+257 pages+1, width: 1 }
  - store: { region: big+1 huge - 1, width: 1 }
  - store: { region: small, width: 1 }
  - store: { region: small+1 page - 1, width: 1 }

expect:
  - { samples: { event: [big_middle, big_last] }, count: 2, all: { data_page_size: 1 huge } }
  - { samples: { event: [small_first, small_last] }, count: 2, all: { data_page_size: 1 page } }
