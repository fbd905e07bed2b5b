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
  # Before 5.14, every mapping that could be made executable also had MAP_EXECUTABLE.
  - records: { addr: mine }
    all: { flags: [private|hugetlb, private|hugetlb|0x1000], filename: "*anon_hugepage*" }
    sequence: [{ addr: mine+0, len: 4M, pgoff: 0 }, { addr: mine+2M, len: 2M, pgoff: 2M }]
  - { records: { addr: common }, is: { len: 2M, flags: [shared|hugetlb, shared|hugetlb|0x1000] } }
  - { records: { addr: transparent }, count: 2, all: { flags: [private, private|0x1000] } }
