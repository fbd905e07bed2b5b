about: A kprobe fires at the entry of a kernel function, and a kretprobe elsewhere as it returns.

events:
  entries: { event: "kprobe:sys_getppid", period: 1, sample: [ip, tid] }
  returns: { event: "kretprobe:sys_getppid", period: 1, sample: [ip, tid] }

workload:
  - repeat: { times: 3, steps: [syscall: getppid] }
  - syscall: getuid

expect:
  - samples: entries
    name: entered
    count: 3
    all: { task: main, cpumode: kernel, ip: kernel }
  - samples: returns
    count: 3
    all: { task: main, cpumode: kernel, ip: "!= entered.first.ip" }

snapshot: none
