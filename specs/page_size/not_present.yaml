about: Before a fault is handled, the data page size is 0 unless the page is there already.
since: "5.11"

events:
  faults: { event: page-faults:u, period: 1, sample: [addr, data_page_size, code_page_size] }

workload:
  - map: { name: small, size: 12K }
  - map: { name: big, size: 2M, pages: thp }
  - store: small # no page table
  - store: small+4K # an empty entry
  - load: small+8K
  - store: small+8K # the zero page, mapped read-only
  - advise: { region: small, advice: dontneed, size: 4K }
  - store: small
  - store: big

expect:
  - samples: faults
    all: { code_page_size: 4K }
    sequence:
      - { data_page_size: 0, times: 3 }
      - { data_page_size: 4K, addr: small+8K }
      - { data_page_size: 0, times: 2 }
