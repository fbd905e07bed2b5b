about: An event that is given several times, or that shares its name with another, keeps a row and a count of its own.
use: shared.yaml

recorder: >-
  perf stat -x, -p <main> -e minor-faults:u,minor-faults:u,{minor-faults:u,major-faults:u}
  -e minor-faults/name=twin/u,major-faults/name=twin/u,software/config=5/u,software/config=5/u

setup: [$heap]
workload:
  - touch: { region: heap, size: 7 pages }

expect:
  - printed: recorder
    sequence:
      - { event: "minor-faults:u", value: 7, times: 3 }
      - { event: "major-faults:u", value: 0 }
      - { event: twin, value: 7 }
      - { event: twin, value: 0 }
      - { event: software/config=5/u, value: 7, times: 2 }
