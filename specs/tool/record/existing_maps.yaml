about: When perf attaches, it writes a name for each thread and one exact record for each mapping that samples can need.
use: shared.yaml

setup:
  - map: { name: heap, size: 5 pages }
  - map: $text
  - map: { name: table, file: rows, offset: 2 pages, size: 3 pages, shared: true, prot: r }
  - map: { name: jit, size: 2 pages, code: true, prot: rwx }
  - map: { name: guard, size: 1 page, prot: none }
  - thread: { name: worker, steps: [rename: "a: b c", post: ready, await: go, touch: { region: heap+2 pages, in: text }] }
  - await: ready
  - rename: fifteen-letters

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -o - -p <main>
readers:
  lines: perf script -i <input> -F comm,pid,tid,event,addr,ip,sym,dso
  top: perf report -i <input> -n --sort dso,symbol

workload:
  - touch: { region: heap, size: 2 pages }
  - post: go

expect:
  - records: { type: COMM }
    sequence: [{ tid: main, comm: fifteen-letters }, { tid: worker, comm: "a: b c" }]
    all: { pid: main, from_perf: true, comm_exec: false }
  - records: { type: MMAP2, addr: [heap, text, table, jit, guard] }
    sequence:
      - { addr: heap+0, len: 5 pages, prot: rw, flags: private, filename: //anon, ino: 0, mmap_data: true }
      - { addr: text+0, len: 1 page, pgoff: 1 page, prot: rx, flags: private, filename: lib, mmap_data: false,
          maj: lib.maj, min: lib.min, ino: lib.ino }
      - { addr: table+0, len: 3 pages, pgoff: 2 pages, prot: r, flags: shared, filename: rows, mmap_data: true, ino: rows.ino }
      - { addr: jit+0, len: 2 pages, prot: rwx, flags: private, filename: //anon, mmap_data: false }
    all: { pid: main, tid: main, from_perf: true, cpumode: user }
  - records: { type: MMAP2 }
    distinct: [addr]
  - printed: { by: lines, addr: heap }
    sequence:
      - { task: main, comm: fifteen-letters, symbol: touch, dso: workload, times: 2 }
      - { task: worker, comm: "a: b c", symbol: fill, dso: lib, times: 3 }
    all: { event: faults }
  - printed: top
    agrees: true
