about: Re-arming a leader in a signal handler restarts its siblings, which miss only what the handler did before the re-arm.

events:
  leader: { event: minor-faults:u, period: 2, read: [group], signal: SIGRT, start: disabled }
  sibling: { event: "mem:beta:x:u", group: leader }

workload:
  - map: { name: heap, size: 1 page }
  - on_signal: { signal: SIGRT, steps: [call: beta, read: { event: leader, name: seen }, refresh: leader] }
  - refresh: leader
  - repeat: { times: 6, steps: [call: { function: beta, times: 5 }, store: heap, advise: { region: heap, advice: dontneed }] }

expect:
  - reads: seen
    sequence: [values.value: [2, 10], values.value: [4, 20], values.value: [6, 30]]
