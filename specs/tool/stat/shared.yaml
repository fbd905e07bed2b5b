shared:
  formats: { columns: { option: "" }, csv: { option: "-x," }, json: { option: -j } }
  targets: { started: { is: "-- <workload>" }, attached: { is: "-p <main>" } }
  heap: { map: { name: heap, size: 64 pages } }
  # A breakpoint counts exactly, because it does not see the start of the workload. perf 6.1 cannot give it a name.
  breakpoints: { by: recorder, event: "mem:*" }
  # Other workloads have their regions at the same addresses, but do not write to the place that these steps use.
  on_two_cpus:
    - migrate: 0
    - store: { region: heap+0x3a5f8, times: 5 }
    - migrate: 1
    - store: { region: heap+0x3a5f8, times: 30 }
  unreadable_file:
    bug: perf-stat-report-refuses-file
    ends: 255
  # With -I 40, an interval ends during these steps. The command makes perf look at its clock even if its timer is late.
  # An interval may also end in the middle of other steps.
  boundary: [mark: before, sleep: 45ms, mark: { name: after, control: ping }]
  second_boundary: [mark: before2, sleep: 45ms, mark: { name: after2, control: ping }]
  # The helper takes 11 faults and then 1, and main takes 3 and then 5.
  two_threads:
    - map: { name: heap, size: 64 pages }
    - thread:
        name: helper
        steps:
          - rename: helper
          - post: done
          - await: go
          - touch: { region: heap, size: 11 pages }
          - post: done
          - await: go
          - touch: { region: heap+16 pages, size: 1 page }
    - await: done
  two_rounds:
    - post: go
    - touch: { region: heap+32 pages, size: 3 pages }
    - await: done
    - mark: before
    - sleep: 45ms
    - mark: { name: after, control: ping }
    - post: go
    - touch: { region: heap+48 pages, size: 5 pages }
    - wait: helper
    - mark: before2
    - sleep: 45ms
    - mark: { name: after2, control: ping }
