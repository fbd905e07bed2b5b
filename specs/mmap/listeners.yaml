about: Events with different mmap bits each get their own record type, in whatever order the kernel handles them.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Restore+mmap+record+type+correctly"

definitions:
  - &side { event: dummy:u, ring: 1 }

events:
  old_text: { <<: *side, track: [mmap] }
  new_both: { <<: *side, track: [mmap, mmap_data, mmap2], sample: [tid, cpu, identifier], sample_id_all: true }
  old_both: { <<: *side, track: [mmap, mmap_data] }
  new_text: { <<: *side, track: [mmap2] }
  old_data: { <<: *side, track: [mmap_data], sample: [tid], sample_id_all: true }
  deaf: { <<: *side, track: [comm, task] }

workload:
  - map: { name: text, size: 1 page, prot: rx }
  - map: { name: data, size: 1 page }

expect:
  - { records: old_text, is: { type: MMAP, length: 48, addr: text } }
  - { records: new_both, sequence: [addr: text, addr: data], all: { type: MMAP2, length: 104 } }
  - { records: old_both, sequence: [addr: text, addr: data], all: { type: MMAP, length: 48 } }
  - { records: new_text, is: { type: MMAP2, length: 80, addr: text } }
  - { records: old_data, is: { type: MMAP, length: 56, addr: data } }
  - { records: deaf, count: 0 }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
