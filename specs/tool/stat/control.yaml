about: With -D -1, only what happens between the commands enable and disable is counted.
use: shared.yaml
requires: [breakpoints]
matrix: { target: $targets }

recorder: >-
  perf stat -x, -D -1 --control fifo:<control> -e minor-faults/name=faults/u,{mem:<heap+8>:w:u,mem:<heap>:w:u}
  ${target.is}

setup: [$heap]
workload:
  - store: heap
  - mark: { name: on, control: enable }
  - store: { region: heap, times: 10 }
  - touch: { region: heap+1 page, size: 3 pages }
  - mark: { name: ping, control: ping }
  - store: { region: heap, times: 20 }
  - mark: { name: off, control: disable }
  - store: { region: heap, times: 100 }
  - touch: { region: heap+16 pages, size: 5 pages }
  - mark: { name: again, control: enable }
  - store: { region: heap, times: 1000 }
  - touch: { region: heap+32 pages, size: 7 pages }
  - mark: { name: over, control: disable }
  - store: { region: heap, times: 5000 }

expect:
  - printed: recorder
    sequence: [{ event: faults, value: 10 }, value: 0, value: 1030]
  - opens: { used: true, leader: absent }
    all: { disabled: true, enable_on_exec: false }
