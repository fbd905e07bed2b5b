about: When perf attaches, it writes a name for each thread and one exact record for each mapping that samples can need.
use: shared.yaml

setup:
  - map: { name: heap, size: 20K }
  - map: $text
  - map: { name: table, file: rows, offset: 8K, size: 12K, shared: true, prot: r }
  - map: { name: jit, size: 8K, code: true, prot: rwx }
  - map: { name: guard, size: 4K, prot: none }
  - thread: { name: worker, steps: [rename: "a: b c", post: ready, await: go, touch: { region: heap+8K, in: text }] }
  - await: ready
  - rename: fifteen-letters

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -o - -p <main>
readers:
  lines: perf script -i <input> -F comm,pid,tid,event,addr,ip,sym,dso
  top: perf report -i <input> -n --sort dso,symbol

workload:
  - touch: { region: heap, size: 8K }
  - post: go

expect:
  - records: { type: COMM }
    sequence: [{ tid: main, comm: fifteen-letters }, { tid: worker, comm: "a: b c" }]
    all: { pid: main, from_perf: true, comm_exec: false }
  - records: { type: MMAP2, addr: [heap, text, table, jit, guard] }
    sequence:
      - { addr: heap+0, len: 20K, prot: rw, flags: private, filename: //anon, ino: 0, mmap_data: true }
      - { addr: text+0, len: 4K, pgoff: 4K, prot: rx, flags: private, filename: lib, mmap_data: false,
          maj: lib.maj, min: lib.min, ino: lib.ino }
      - { addr: table+0, len: 12K, pgoff: 8K, prot: r, flags: shared, filename: rows, mmap_data: true, ino: rows.ino }
      - { addr: jit+0, len: 8K, prot: rwx, flags: private, filename: //anon, mmap_data: false }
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
