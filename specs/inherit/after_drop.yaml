about: A task that has dropped its privilege can still fork, and its child is sampled by the events opened before.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Check+permission+only+for+parent+tracepoint+event"]
keep_contexts: true

events:
  names: { event: task:task_rename, inherit: true, period: 1, sample: [tid, raw] }
  kernel_faults: { event: minor-faults:k, inherit: true, period: 1, sample: [tid, addr] }

workload:
  - map: { name: heap, size: 1 page }
  - drop_privilege
  - fork: { name: child, steps: [rename: renamed, syscall: { call: uname, args: [heap] }] }

expect:
  - { samples: names, is: { task: child, trace.newcomm: renamed } }
  - { samples: { event: kernel_faults, addr: heap }, is: { task: child } }
