about: Each event gets its own exact count, in the order of the command line and in every format.
use: shared.yaml
requires: [breakpoints]
matrix: { format: $formats }

recorder: >-
  perf stat ${format.option} -e mem:<heap>:w:u,software/config=999,name=missing/u
  -e mem:<heap+8>:rw:u,minor-faults/name=faults/u
  -e mem:<text+alpha>:x:u,major-faults/name=major/u,mem:<heap+16>:w:u -- <workload>

workload:
  - $heap
  - map: { name: text, size: 1 page, code: true }
  - map: { name: large, size: 1100 pages }
  - touch: large
  - store: { region: heap, times: 1234 }
  - load: { region: heap, times: 100 }
  - store: { region: heap+8, times: 3 }
  - load: { region: heap+8, times: 4 }
  - call: { function: alpha, in: text, times: 11 }

expect:
  - printed: { by: recorder, event: { not: [time elapsed, user, sys] } }
    sequence:
      - { event: "mem:*", value: 1234 }
      - { event: missing, status: not supported, value: absent }
      - { event: "mem:*", value: 7 }
      # The start of the workload adds a few faults.
      - { event: faults, value: 1101..1160 }
      - { event: "mem:*", value: 11 }
      - { event: major, value: "< 20" }
      - { event: "mem:*", value: 0, status: absent }
    all: { unit: absent, variance: absent, elapsed: absent, cpu: absent, tid: absent, running: [absent, 10000] }
  - opens: { used: true }
    count: 6
    all:
      task: main
      cpu: -1
      leader: absent
      disabled: true
      enable_on_exec: true
      inherit: true
      exclude_kernel: true
      exclude_user: false
      sample_period: 0
      read: [total_time_enabled, total_time_running]
  # An ioctl would start the counters before the exec, while the child still runs perf's code.
  - ioctls: { request: ENABLE }
    count: 0
