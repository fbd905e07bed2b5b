about: A hugetlb page that is a run of contiguous entries has the size of the whole run, up to its last byte.
since: "5.11"
requires: [aarch64, $run.base]

matrix:
  run:
    64K_of_4K: { base: base_pages_4k, size: 64K }
    32M_of_2M: { base: base_pages_4k, size: 32M }
    2M_of_16K: { base: base_pages_16k, size: 2M }
    2M_of_64K: { base: base_pages_64k, size: 2M }

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, data_page_size] }
  last: { event: "mem:big+${run.size} - 1/1:w:u", period: 1, sample: [data_page_size] }

workload:
  - map: { name: big, size: $run.size, pages: hugetlb, page_size: $run.size }
  - store: big+1 page
  - store: big+$run.size - 1

expect:
  - { samples: faults, is: { addr: big+1 page, data_page_size: $run.size } }
  - { samples: last, is: { data_page_size: $run.size } }

snapshot: none
