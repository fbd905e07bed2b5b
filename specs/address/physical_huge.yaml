about: Physical addresses in a huge page are contiguous, from a start that is aligned to its size.

matrix:
  pages: [thp, hugetlb]

setup:
  - map: { name: big, size: 1 huge, pages: $pages, populate: true }

definitions:
  - &store { period: 1, sample: [addr, phys_addr] }

events:
  bottom: { <<: *store, event: mem:big/1:w:u }
  middle: { <<: *store, event: "mem:big+291 pages+0x457/1:w:u" }
  top: { <<: *store, event: "mem:big+1 huge - 1/1:w:u" }

workload:
  - store: { region: big, width: 1 }
  - store: { region: big+291 pages+0x457, width: 1 }
  - store: { region: big+1 huge - 1, width: 1 }

expect:
  - { samples: bottom, name: base, is: { phys_addr: { all_of: ["> 0", "!= addr", { multiple_of: 1 huge }] } } }
  - { samples: middle, is: { phys_addr: base.first.phys_addr + 291 pages + 0x457 } }
  - { samples: top, is: { phys_addr: base.first.phys_addr + 1 huge - 1 } }
