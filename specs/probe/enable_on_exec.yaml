about: A probe with enable_on_exec is installed at every site in the new program.
since: "5.4"

probes:
  calls: { at: [uprobe:alpha, uprobe:beta] }

setup:
  - fork: { name: child, steps: [await: go, call: alpha, exec: { name: next, steps: [call: beta, call: alpha] }] }

events:
  hits: { event: "perfspec:calls", period: 1, sample: [ip], target: { task: child }, enable_on_exec: true, start: disabled }

workload: [post: go]

expect:
  - { samples: hits, sequence: [ip: beta+0, ip: alpha+0] }
