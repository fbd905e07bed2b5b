about: --switch-on and --switch-off keep the samples between those of two events, and hide those two unless asked.
requires: [breakpoints]
since: { perf: "6.5" }

recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -e mem:<cells>:w/name=on/u -e mem:<cells+64>:w/name=off/u
  -c 1 -d -k monotonic -- <workload>
readers:
  between: perf script -F event,addr --switch-on on --switch-off off
  shown: perf script -F event,addr --switch-on on --switch-off off --show-on-off-events
  after: perf script -F event,addr --switch-on on

workload:
  - map: { name: cells, size: 1 page, populate: true }
  - map: { name: heap, size: 5 pages }
  - store: heap
  - store: cells
  - store: heap+1 page
  - store: cells+64
  - store: heap+2 pages
  # Until the next context switch, QEMU reports a breakpoint that has been hit along with every other.
  - sleep: 1ms
  - store: cells
  - store: heap+3 pages
  - store: cells+64
  - store: heap+4 pages

expect:
  - { printed: between, sequence: [{ addr: heap+1 page }, { addr: heap+3 pages }] }
  - { printed: shown, count: 6, cycle: [{ event: "on" }, { event: faults }, { event: "off" }] }
  - { printed: { by: after, event: faults, addr: heap }, count: 4, first: { addr: heap+1 page } }
