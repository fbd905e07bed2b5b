about: Overwrite events share a ring of their own, which keeps the newest samples while an ordinary event keeps all.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d
  -e major-faults/name=quiet,overwrite/u,faults/name=newest,overwrite/u -k mono -m 4 -- <workload>
readers:
  lines: perf script -F comm,tid,time,event,addr,ip,sym,dso --ns
  top: perf report -n --sort dso,symbol

# perf is stopped during each burst, because some versions write a sample twice if it arrives as they empty the ring.
setup:
  - migrate: 0
workload:
  - map: { name: heap, size: 400 pages }
  - map: $text
  - mark: { name: stop1, signal: SIGSTOP }
  - touch: { region: heap, size: 100 pages, in: text }
  - mark: { name: go1, signal: SIGCONT }
  - mark: { name: stop2, signal: SIGSTOP }
  - touch: { region: heap+100 pages, size: 100 pages, in: text }
  - mark: { name: go2, signal: SIGCONT }
  - mark: { name: stop3, signal: SIGSTOP }
  - touch: { region: heap+200 pages, size: 100 pages, in: text }
  - mark: { name: go3, signal: SIGCONT }
  - mark: { name: stop4, signal: SIGSTOP }
  - touch: { region: heap+300 pages, size: 100 pages, in: text }
  - mark: { name: go4, signal: SIGCONT }

expect:
  - mmaps: {}
    each: cpu
    sequence: [{ event: faults, prot: rw, len: 5 pages }, { event: quiet, prot: r, len: 5 pages }]
  - ioctls: { request: SET_OUTPUT }
    all: { event: newest, to: quiet }
  - ioctls: { request: PAUSE_OUTPUT }
    all: { event: quiet, arg: 1 }
  - samples: { event: faults, addr: heap }
    count: 400
    stride: { addr: 1 page }
  # 292 samples of 56 bytes fit in the ring.
  - samples: { event: newest, addr: heap }
    count: 292
    stride: { addr: 1 page }
    last: { addr: heap+399 pages }
  # The overwrite ring is written last, so perf sorts each ring's samples but may already have printed later ones.
  - printed: { by: lines, event: faults }
    agrees: { event: faults }
  - printed: { by: lines, event: newest }
    agrees: { event: newest }
    increasing: [time]
  - printed: { by: top, symbol: fill }
    sequence: [{ event: faults, samples: 400 }, { event: newest, samples: 292 }]
