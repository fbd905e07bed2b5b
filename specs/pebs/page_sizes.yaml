about: A precise store reports its page's size at the time of the store, so its sample must not wait in a batch until the page is unmapped.
since: "5.11"
requires: [pebs, mem_stores]

matrix:
  address: { sampled: [addr], left_out: [] }
  pebs:
    single: { wakeup_events: 1, beside: disabled }
    reloaded: { wakeup_events: 0, beside: disabled }
    beside_large: { wakeup_events: 0, beside: auto }

events:
  large: { event: "cycles:upp", period: 2_000_000_011, sample: [ip], start: $pebs.beside }
  stores:
    event: cpu/mem-stores/upp
    period: 50_021
    sample: [ip, data_page_size, $address]
    wakeup_events: $pebs.wakeup_events

setup:
  - map: { name: small, size: 4K, populate: true }
  - map: { name: big, size: 2M, pages: hugetlb, populate: true }

workload:
  - store: { region: small, width: 4, times: 6_000_000, stride: 0 }
  - unmap: small
  - store: { region: big+1M, width: 8, times: 6_000_000, stride: 0 }
  - unmap: big

expect:
  - samples: { event: stores, ip: store+0x35 } # the 4-byte store
    count: ">= 3"
    all: { data_page_size: 4K }
  - samples: { event: stores, ip: store+0x39 } # the 8-byte store
    count: ">= 3"
    all: { data_page_size: 2M }

snapshot: shape
