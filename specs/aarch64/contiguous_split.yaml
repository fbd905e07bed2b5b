about: When a huge page's mapping is split, each untouched run of contiguous entries has the size of that run.
requires: [aarch64, $base.is, "linux:6.9"]

matrix:
  base: { 4K: { is: base_pages_4k, run: 64K }, 16K: { is: base_pages_16k, run: 2M }, 64K: { is: base_pages_64k, run: 2M } }

setup:
  - map: { name: big, size: 1 huge, pages: thp, populate: true }

events:
  beside: { event: "mem:big+1 page/8:w:u", period: 1, sample: [data_page_size] }
  far: { event: "mem:big+1 huge - 8/8:w:u", period: 1, sample: [data_page_size] }

workload:
  - unmap: { region: big, size: 1 page }
  - store: big+1 page
  - store: big+1 huge - 8

expect:
  - { samples: beside, is: { data_page_size: 1 page } }
  - { samples: far, is: { data_page_size: $base.run } }

snapshot: none
