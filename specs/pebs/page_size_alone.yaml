about: A precise load reports its page's size even when its address is not sampled.
since: "5.11"
requires: [mem_loads]

matrix:
  heap:
    base: { pages: base, size: 4K }
    thp: { pages: thp, size: 2M }
    hugetlb: { pages: hugetlb, size: 2M }

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [ip, data_page_size] }

setup:
  - map: { name: heap, size: 2M, pages: $heap.pages, populate: true }

workload:
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, ip: chase }
    count: ">= 10"
    share: { of: { data_page_size: $heap.size }, is: ">= 80%" } # chase also loads its own arguments

snapshot: shape
