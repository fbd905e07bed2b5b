about: A uprobe fires at its function's entry, in its own task and in children that inherit it.
keep_contexts: true # a uprobe is tied to its task's mm, so it misses hits after a context swap

events:
  calls: { event: "uprobe:alpha", period: 1, sample: [ip, tid, time, regs_user], clockid: monotonic, sample_regs_user: [val0], inherit: true }

setup:
  - fork: { name: stranger, steps: [await: go, call: alpha] }

workload:
  - call: { function: alpha, regs: { val0: 1 } }
  - call: beta
  - post: go
  - wait: stranger
  - fork: { name: child, steps: [call: { function: alpha, times: 2, regs: { val0: 2 } }] }
  - wait: child
  - disable: calls
  - call: alpha

expect:
  - samples: calls
    all: { ip: alpha+0, cpumode: user }
    sequence: [{ task: main, regs_user.val0: 1 }, { task: child, regs_user.val0: 2, times: 2 }]

snapshot: transcript
