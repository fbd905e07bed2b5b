about: A kprobe with several sites fires at each and on each CPU, and a return probe has each call's result.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Ftracing%3A+Fix+regression+of+perf+losing+kprobe+events"
since: "5.4"
keep_contexts: true

probes:
  entries: { at: [kprobe:sys_getsid, kprobe:sys_getpgid], args: { name: "$comm" } }
  returns: { at: [kretprobe:sys_getsid, kretprobe:sys_sched_get_priority_max], args: { result: "$retval:s64" } }

events:
  entered: { event: "perfspec:entries", period: 1, sample: [ip, cpu, raw], inherit: true }
  user_only: "perfspec:entries:u"
  returned: { event: "perfspec:returns", period: 1, sample: [raw] }

setup: [migrate: 0]

workload:
  - syscall: { call: getsid, args: [0x7fffffff], fails: ESRCH }
  - fork: { name: child, steps: [migrate: 1, rename: child, syscall: { call: getpgid, args: [0] }] }
  - wait: child
  - migrate: 1
  - syscall: { call: sched_get_priority_max, args: [1] }

expect:
  - { samples: { event: entered, cpu: 0 }, name: first_site, is: { trace.name: main } }
  - { samples: { event: entered, cpu: 1 }, is: { trace.name: child, ip: "!= first_site.first.ip" } }
  - { counter: user_only, is: { value: 0 } }
  - { samples: returned, sequence: [trace.result: -3, trace.result: 99] }
