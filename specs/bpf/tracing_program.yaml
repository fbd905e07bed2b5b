about: A BPF program on a tracepoint or a probe runs once for each hit, and the hits for which it returns 1 are counted and sampled.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fbpf%3A+Don%27t+call+bpf_overflow_handler%28%29+for+tracing+events"
alone: true # the BPF program affects every event on the tracepoint

matrix:
  source:
    system_call: { event: syscalls:sys_enter_getsid, type: tracepoint, step: &getsid { syscall: { call: getsid, args: [0] } } }
    tracepoint: { event: task:task_rename, type: tracepoint, step: { rename: renamed } }
    kprobe: { event: "kprobe:sys_getsid", type: kprobe, step: *getsid }
    uprobe: { event: "uprobe:alpha", type: kprobe, step: { call: alpha } }


events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  hits: { event: $source.event, period: 1, sample: [tid], ring: 1 }

workload:
  - bpf: { name: unfit, type: perf_event }
  - bpf: { name: verdict, type: $source.type, every: 3, output: out, bytes: "01020304" }
  - attach: { event: hits, bpf: unfit, fails: EINVAL }
  - attach: { event: hits, bpf: verdict }
  - repeat: { times: 7, steps: [$source.step] }

expect:
  - { samples: out, count: 2 }
  - { samples: hits, count: 2, all: { task: main } }
  - { counter: hits, is: { value: 2 } }
