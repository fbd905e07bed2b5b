about: A handler that disables its event gets no further signal.

matrix:
  by:
    ioctl: { disable: faults }
    prctl: { prctl: disable }

events:
  faults: { event: minor-faults:u, period: 3, signal: SIGRT }

workload:
  - map: { name: heap, size: 10 pages }
  - on_signal: { signal: SIGRT, steps: [$by] }
  - touch: heap

expect:
  - { signals: faults, count: 1 }
  - { counter: faults, is: { value: 3 } }
