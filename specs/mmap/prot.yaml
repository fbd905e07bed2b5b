about: MMAP2 has each combination of protections, and is marked as data unless it is executable.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+PERF_RECORD_MMAP2+prot%2Fflags+for+anonymous+memory"

matrix:
  backing: { anonymous: {}, file: { file: one }, shared_file: { file: one, shared: true } }

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data] }

workload:
  - map: { <<: $backing, name: no_access, size: 1 page, prot: none }
  - map: { <<: $backing, name: r, size: 1 page, prot: r }
  - map: { <<: $backing, name: w, size: 1 page, prot: w }
  - map: { <<: $backing, name: rw, size: 1 page, prot: rw }
  - map: { <<: $backing, name: x, size: 1 page, prot: x }
  - map: { <<: $backing, name: rx, size: 1 page, prot: rx }
  - map: { <<: $backing, name: wx, size: 1 page, prot: wx }
  - map: { <<: $backing, name: rwx, size: 1 page, prot: rwx }

expect:
  - { records: { mmap_data: true }, sequence: [prot: none, prot: r, prot: w, prot: rw] }
  - { records: { mmap_data: false }, sequence: [prot: x, prot: rx, prot: wx, prot: rwx] }

snapshot: { records: MMAP2, fields: [addr, prot, flags, misc] }
