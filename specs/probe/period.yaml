about: A probe's sampling period counts the hits of all its sites together, and carries on across a sleep.
since: "5.4"

probes:
  calls: { at: [uprobe:alpha, uprobe:beta] }

events:
  hits: { event: "perfspec:calls:u", period: 3, sample: [ip, id] }
  each: { event: "perfspec:calls", period: 1, sample: [id] }

workload:
  # Some kernels get the very first period wrong, which tracepoint/period.yaml shows.
  - call: { function: alpha, times: 3 }
  - mark: settled
  - repeat: { times: 2, steps: [call: { function: alpha, times: 2 }, sleep: 100us, call: beta] }

expect:
  - { samples: hits, between: [settled, end], count: 2, all: { ip: beta+0, id: hits } }
  - { samples: each, count: 9, all: { id: each } }
