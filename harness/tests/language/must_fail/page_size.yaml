about: A sample reports the size of the page behind its data address.
since: "5.11"
requires: [thp]

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [ip, tid, time, addr, data_page_size]

workload:
  - map: { name: small, size: 16K }
  - map: { name: big, size: 4M, pages: thp }
  - touch: small
  - touch: big

expect:
  - samples: { event: faults, addr: small }
    count: 4
    all: { data_page_size: 4K }
  - samples: { event: faults, addr: big }
    count: 2
    all: { data_page_size: 4K }
