about: With ranges for -D, events are enabled and disabled at each range's ends, and perf stops after the last.

recorder:
  run: >-
    perf record --no-bpf-event -B -e minor-faults/name=faults/u -F 2000000000 --per-thread -D 10-20,40-50
    -- sh -c 'exec sleep 600'
  ends: SIGTERM
readers:
  rates: sh -c 'cat /proc/sys/kernel/perf_event_max_sample_rate; <perf> evlist -F | grep faults | cut -d = -f 2'

expect:
  - opens: faults
    name: opened
    is: { disabled: true, enable_on_exec: false }
  - ioctls: { request: [ENABLE, DISABLE], event: faults }
    name: switches
    sequence:
      - { request: ENABLE, time: ">= opened.first.time + 10ms" }
      - { request: DISABLE, time: ">= opened.first.time + 20ms" }
      - { request: ENABLE, time: ">= opened.first.time + 40ms" }
      - { request: DISABLE, time: ">= opened.first.time + 50ms" }
  # The tracking event must stay enabled between the ranges.
  - ioctls: { request: DISABLE, event: { not: faults }, time: "< switches.last.time" }
    count: 0
  # A frequency above the kernel's limit is lowered to it.
  - printed: rates
    count: 2
    same: [line]
