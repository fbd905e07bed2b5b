about: However perf writes its output, each record of a ring that wraps is written once, up to the last before the exit.
use: shared.yaml
requires: [two_cpus]

matrix:
  mode:
    file: { flags: "" }
    pipe: { flags: -o - }
    aio: { flags: --aio=2 }
    compressed_aio: { flags: -z --aio }
    threads: { flags: --threads }
    compressed_threads: { flags: --threads -z }

recorder:
  run: >-
    perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -e faults/name=chains,max-stack=2/u
    --user-callchains -k mono -m 8 ${mode.flags} -- <workload>
  ends: 3
readers:
  lines: perf script -i <input> -F comm,pid,tid,time,event,ip,sym,dso --ns -G
  top: perf report -i <input> -n --sort comm,dso,symbol --no-children -g none
  stats: perf report -i <input> --stats

# A burst fills less than half of a ring, and no sample's size divides the ring's. perf is stopped during each burst,
# because some versions write a sample twice if it arrives while they empty the ring.
ends: 3
workload:
  - migrate: 0
  - map: { name: heap, size: 750 pages }
  - map: $text
  - mark: { name: stop1, signal: SIGSTOP }
  - touch: { region: heap, size: 100 pages }
  - mark: { name: go1, signal: SIGCONT }
  - mark: { name: stop2, signal: SIGSTOP }
  - touch: { region: heap+100 pages, size: 100 pages }
  - thread:
      name: worker
      steps:
        - migrate: 1
        - rename: worker
        - touch: { region: heap+200 pages, size: 100 pages, in: text }
        - mark: { name: go2, signal: SIGCONT }
        - mark: { name: stop3, signal: SIGSTOP }
        - touch: { region: heap+300 pages, size: 100 pages, in: text }
        - mark: { name: go3, signal: SIGCONT }
        - mark: { name: stop4, signal: SIGSTOP }
        - touch: { region: heap+400 pages, size: 100 pages, in: text }
  - wait: worker
  # These samples are newer than those in the second ring, but are written before them.
  - touch: { region: heap+500 pages, size: 100 pages }
  - mark: { name: go4, signal: SIGCONT }
  - mark: { name: stop5, signal: SIGSTOP }
  - fork: { name: child, steps: [rename: child, touch: { region: heap+600 pages, size: 90 pages }] }
  - wait: child
  - mark: { name: go5, signal: SIGCONT }
  - mark: { name: stop6, signal: SIGSTOP }
  - touch: { region: heap+690 pages, size: 59 pages }
  - mark: { name: go6, signal: SIGCONT }
  - migrate: 1
  - touch: heap+749 pages
  - syscall: { call: exit_group, args: [3] }

expect:
  - samples: { addr: heap }
    each: event
    groups: 2
    count: 750
    stride: { addr: 1 page }
  - samples: { event: faults, addr: heap }
    between: [stop3, go3]
    count: 100
    all: { task: worker, symbol: fill }
  - records: { type: [FORK, EXIT] }
    sequence:
      - { type: FORK, tid: worker }
      - { type: EXIT, tid: worker }
      - { type: FORK, tid: child }
      - { type: EXIT, tid: child }
      - { type: EXIT, tid: main }
  - samples: {}
    name: written
  - printed: { by: lines, event: faults, symbol: [touch, fill] }
    sequence:
      - { comm: main, symbol: touch, dso: workload, times: 200 }
      - { comm: worker, symbol: fill, dso: lib, times: 300 }
      - { comm: main, times: 100 }
      - { comm: child, symbol: touch, times: 90 }
      - { comm: main, times: 60 }
  - printed: lines
    agrees: true
    increasing: [time]
  - printed: { by: top, symbol: [touch, fill] }
    each: event
    groups: 2
    sequence: [{ comm: main, samples: 360 }, { comm: worker, samples: 300 }, { comm: child, samples: 90 }]
  - printed: top
    agrees: true
  - printed: { by: stats, type: SAMPLE, event: absent }
    is: { records: written.count }
