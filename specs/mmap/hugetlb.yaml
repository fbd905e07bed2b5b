about: MMAP2 flags a hugetlb mapping, and not one of transparent huge pages.

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

workload:
  - map: { name: mine, size: 2 huge, pages: hugetlb }
  - map: { name: common, size: 1 huge, pages: hugetlb, shared: true }
  - map: { name: transparent, size: 1 huge, pages: thp }
  - protect: { region: mine+1 huge, prot: r }
  - protect: { region: transparent, prot: r }

expect:
  # Before 5.14, every mapping that could be made executable also had MAP_EXECUTABLE.
  - records: { addr: mine }
    all: { flags: [private|hugetlb, private|hugetlb|0x1000], filename: "*anon_hugepage*" }
    sequence: [{ addr: mine+0, len: 2 huge, pgoff: 0 }, { addr: mine+1 huge, len: 1 huge, pgoff: 1 huge }]
  - { records: { addr: common }, is: { len: 1 huge, flags: [shared|hugetlb, shared|hugetlb|0x1000] } }
  - { records: { addr: transparent }, count: 2, all: { flags: [private, private|0x1000] } }
