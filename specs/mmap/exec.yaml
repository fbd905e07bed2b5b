about: An exec reports the new program's text, its stack and the vDSO, and the event keeps reporting afterwards.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+strncpy%28%29+use%2C+always+make+sure+it%27s+NUL+terminated"

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data] }

workload:
  - exec: { name: second, steps: [map: { name: heap, size: 2 pages, file: one }] }

expect:
  - { records: { filename: workload, prot: rx }, all: { task: main, addr: workload, ino: "> 0", mmap_data: false } }
  - { records: { filename: "[stack]" }, all: { prot: rw, ino: 0, mmap_data: true } }
  - { records: { filename: "[vdso]" }, is: { prot: rx, pgoff: 0, ino: 0, mmap_data: false } }
  - { records: { filename: one }, is: { addr: heap+0, len: 2 pages } }

snapshot: none
