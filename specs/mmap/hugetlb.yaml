about: MMAP2 flags a hugetlb mapping, and not one of transparent huge pages.

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

workload:
  - map: { name: mine, size: 4M, pages: hugetlb }
  - map: { name: common, size: 2M, pages: hugetlb, shared: true }
  - map: { name: transparent, size: 2M, pages: thp }
  - protect: { region: mine+2M, prot: r }
  - protect: { region: transparent, prot: r }

expect:
  - records: MMAP2
    sequence:
      - { addr: mine+0, len: 4M, pgoff: 0, flags: private|hugetlb, filename: "*anon_hugepage*" }
      - { addr: common+0, len: 2M, flags: shared|hugetlb }
      - { addr: transparent+0, flags: private }
      - { addr: mine+2M, len: 2M, pgoff: 2M, flags: private|hugetlb }
      - { addr: transparent+0, flags: private }
