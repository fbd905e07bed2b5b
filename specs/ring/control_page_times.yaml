about: The control page's enabled and running times are those that read() gives, with exited children's included.
keep_contexts: true

matrix:
  inherit: [false, true]

setup:
  - migrate: 0

events:
  faults:
    event: minor-faults:u
    read: [time_enabled, time_running]
    inherit: $inherit
    target: { task: main, cpus: [0] }
    ring: 1

workload:
  - fork: { name: child, steps: [spin: { for: 1ms }] }
  - wait: child
  - migrate: 1 # enabled here, but not running
  - spin: { for: 1ms }
  - disable: faults
  - reset: faults # rewrites the page
  - mark: stopped

expect:
  - page: { event: faults, at: stopped }
    is: { time_enabled: faults.time_enabled, time_running: { all_of: [faults.time_running, "> 0", "< time_enabled"] } }

snapshot: none
