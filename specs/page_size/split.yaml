about: When a huge page's mapping is split, the same address has the base page size from then on.
since: "5.11"

# The change is next to the sampled page, because AArch64 keeps each untouched run of 16 or more pages as one larger page.
matrix:
  by:
    mprotect: { protect: { region: big+3 pages, size: 1 page, prot: r } }
    munmap: { unmap: { region: big+3 pages, size: 1 page } }

events:
  split: { event: mem:big+2 pages/8:w:u, period: 1, sample: [addr, data_page_size] }
  whole: { event: mem:big+1 huge/8:w:u, period: 1, sample: [addr, data_page_size] }

setup:
  - map: { name: big, size: 2 huge, pages: thp, populate: true }

workload:
  - store: big+2 pages
  - $by
  - store: big+2 pages
  - store: big+1 huge

expect:
  - { samples: split, sequence: [{ data_page_size: 1 huge }, { data_page_size: 1 page }] }
  - { samples: whole, is: { data_page_size: 1 huge } }
