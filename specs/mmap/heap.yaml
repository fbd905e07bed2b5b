about: An anonymous mapping between the start of the heap and the program break is called [heap].
requires: [root]

setup:
  - map: { name: arena, size: 2 pages }
  - syscall: { call: prctl, args: [35, 6, arena, 0, 0] } # PR_SET_MM, PR_SET_MM_START_BRK
  - syscall: { call: prctl, args: [35, 7, arena+1 page, 0, 0] } # PR_SET_MM, PR_SET_MM_BRK

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

workload:
  - protect: { region: arena, prot: r }
  - map: { name: elsewhere, size: 1 page }

expect:
  - { records: side, sequence: [{ addr: arena+0, filename: "[heap]" }, { addr: elsewhere+0, filename: //anon }] }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
