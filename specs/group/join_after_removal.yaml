about: No event can join a leader that was removed at exec.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Reject+exited+events+as+group+leaders"]
since: "5.13"
hazardous_before: ["6.6.156", "6.12.108", "6.18.46", "7.1.10", "7.3"]

events:
  leader: { event: dummy:u, remove_on_exec: true }
  late: { event: dummy:u, group: leader, start: disabled, fails: ENODEV }

workload:
  - exec: next
  - open: late

known_bug:
  link: "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Reject+exited+events+as+group+leaders"
  on: { kernel: ">=5.13, <6.6.156 || >=6.7, <6.12.108 || >=6.13, <6.18.46 || >=6.19, <7.1.10 || >=7.2, <7.3" }
  errno: 0
  step: late
