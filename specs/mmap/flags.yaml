about: MMAP2 says whether a mapping is private or shared, and whether it is locked.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Pass+protection+and+flags+bits+through+mmap2+interface"

matrix:
  prot: [rw, rx]

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data] }

workload:
  - map: { name: plain, size: 1 page, prot: $prot }
  - map: { name: held, size: 1 page, prot: $prot, locked: true }
  - map: { name: file, size: 1 page, prot: $prot, file: one }
  - map: { name: held_file, size: 1 page, prot: $prot, file: one, locked: true }
  - map: { name: common, size: 1 page, prot: $prot, file: one, shared: true }
  - map: { name: held_common, size: 1 page, prot: $prot, file: one, shared: true, locked: true }

expect:
  # Before 5.14, every mapping that could be made executable also had MAP_EXECUTABLE.
  - { records: { addr: [plain, file] }, count: 2, all: { flags: [private, private|0x1000] } }
  - { records: { addr: [held, held_file] }, count: 2, all: { flags: [private|locked, private|locked|0x1000] } }
  - { records: { addr: common }, is: { flags: [shared, shared|0x1000] } }
  - { records: { addr: held_common }, is: { flags: [shared|locked, shared|locked|0x1000] } }

snapshot: { records: MMAP2, fields: [addr, prot, flags] }
