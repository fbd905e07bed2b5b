about: When a huge page's mapping is split, the same address has the base page size from then on.
since: "5.11"

matrix:
  by:
    mprotect: { protect: { region: big+1M, size: 4K, prot: r } }
    munmap: { unmap: { region: big+1M, size: 4K } }

events:
  split: { event: mem:big+8K/8:w:u, period: 1, sample: [addr, data_page_size] }
  whole: { event: mem:big+2M/8:w:u, period: 1, sample: [addr, data_page_size] }

setup:
  - map: { name: big, size: 4M, pages: thp, populate: true }

workload:
  - store: big+8K
  - $by
  - store: big+8K
  - store: big+2M

expect:
  - { samples: split, sequence: [{ data_page_size: 2M }, { data_page_size: 4K }] }
  - { samples: whole, is: { data_page_size: 2M } }
