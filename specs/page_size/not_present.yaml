about: Before a fault is handled, the data page size is 0 unless the page is there already.
since: "5.11"

events:
  faults: { event: page-faults:u, period: 1, sample: [addr, data_page_size, code_page_size] }

workload:
  - map: { name: small, size: 3 pages }
  - map: { name: big, size: 1 huge, pages: thp }
  - store: small # no page table
  - store: small+1 page # an empty entry
  - load: small+2 pages
  - store: small+2 pages # the zero page, mapped read-only
  - advise: { region: small, advice: dontneed, size: 1 page }
  - store: small
  - store: big

expect:
  - samples: faults
    all: { code_page_size: 1 page }
    sequence:
      - { data_page_size: 0, times: 3 }
      - { data_page_size: 1 page, addr: small+2 pages }
      - { data_page_size: 0, times: 2 }
