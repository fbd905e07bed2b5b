about: Pinned and exclusive software events count all the time, beside any others.
keep_contexts: true

events:
  flexible: { event: minor-faults:u, read: [time_enabled, time_running] }
  pinned: { event: minor-faults:uD, read: [time_enabled, time_running] }
  exclusive: { event: minor-faults:ue, read: [time_enabled, time_running] }
  both: { event: minor-faults:uDe, read: [time_enabled, time_running] }
  inherited: { event: minor-faults:uD, read: [time_enabled, time_running], inherit: true }

workload:
  - map: { name: heap, size: 7 pages }
  - touch: { region: heap, size: 2 pages }
  - sleep: 1ms
  - touch: { region: heap, size: 3 pages }
  - thread: { name: child, steps: [touch: heap] }

expect:
  - counter: { event: [flexible, pinned, exclusive, both] }
    count: 4
    all: { value: 3, time_running: time_enabled }
  - counter: inherited
    is: { value: 7 }
