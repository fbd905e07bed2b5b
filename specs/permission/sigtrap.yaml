about: A sigtrap event on another user's task requires CAP_KILL as well as CAP_PERFMON.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+required+permissions+if+sigtrap+is+requested"]
since: "5.14"
sysctl: { perf_event_paranoid: 2 }

definitions: [&trap { event: dummy:u, sigtrap: true, remove_on_exec: true, target: { task: child } }]

events:
  with_kill: *trap
  without_kill: { <<: *trap, fails: EACCES }
  own_task: { <<: *trap, target: { task: main } }

# Each capset keeps bit 38, CAP_PERFMON. The first also keeps bit 5, CAP_KILL.
workload:
  - fork: { name: child, steps: [drop_privilege, post: ready, await: go] }
  - await: ready
  - syscall: { call: capset, args: [{ words: [0x20080522] }, { words: [0x2000000020, 0x4000000000, 0x40] }] }
  - open: with_kill
  - syscall: { call: capset, args: [{ words: [0x20080522] }, { words: [0, 0x4000000000, 0x40] }] }
  - open: [without_kill, own_task]
  - post: go
