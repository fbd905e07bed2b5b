about: Without options, events sample by frequency, start at the exec and share the ring of the first one.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults:u,cs:u -e faults/name=all/u -- <workload>
readers:
  events: perf evlist
  lines: perf script
  top: perf report -n --show-total-period
  rates: >-
    sh -c '(echo 4000; cat /proc/sys/kernel/perf_event_max_sample_rate) | sort -n | head -n 1;
    <perf> evlist -F | cut -d = -f 2'

workload: $family

expect:
  - attr: {}
    sequence:
      - { event: "minor-faults:u", type: 1, config: 5, <<: $tracks, ksymbol: true, mmap_data: false }
      - { event: "cs:u", type: 1, config: 3, <<: $tracks_nothing }
      - { event: all, type: 1, config: 2, <<: $tracks_nothing }
    all: &usual
      <<: $user_only
      freq: true
      sample_freq: 1..4000
      sample: [ip, tid, time, id, period]
      disabled: true
      enable_on_exec: true
      inherit: true
      sample_id_all: true
      pinned: false
      exclusive: false
      exclude_idle: false
      exclude_host: false
      inherit_stat: false
      precise_ip: 0
      write_backward: false
      use_clockid: false
      bpf_event: false
      context_switch: false
      namespaces: false
      cgroup: false
      watermark: false
      wakeup_events: 0
  - opens: { used: true }
    all: { <<: *usual, task: main, cpu: 0..8191, leader: absent, flags: 8 }
  - opens: { used: true }
    each: event
    groups: 3
    distinct: [cpu]
  - opens: all
    name: cpus
  - mmaps: {}
    count: cpus.count
    all: { event: "minor-faults:u", prot: rw, offset: 0 }
    distinct: [cpu]
  - ioctls: { request: SET_OUTPUT }
    count: 2 * cpus.count
    all: { to: "minor-faults:u" }
  - ioctls: { request: ENABLE }
    count: 0
  - records: { type: FORK }
    sequence: [{ tid: worker, ptid: main }, { pid: child, ppid: main }]
  - records: { type: EXIT }
    sequence: [{ tid: worker }, { tid: child }, { tid: main }]
  - printed: events
    sequence: [{ line: "minor-faults:u" }, { line: "cs:u" }, { line: all }]
  # The frequency is 4000, unless the kernel's limit is lower.
  - printed: rates
    count: 4
    same: [line]
  - printed: lines
    agrees: true
  - printed: top
    agrees: true
