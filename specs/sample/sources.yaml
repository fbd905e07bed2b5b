about: Samples of timers, context switches and breakpoints have the current task, CPU and user state, as samples of page faults do.
keep_contexts: true

matrix:
  source:
    timer: { event: cpu-clock:u, period: 500000, step: { repeat: { times: 15, steps: [spin: { for: 1ms, depth: 2 }] } }, mode: user }
    switch: { event: context-switches, period: 1, step: { sleep: 1ms }, mode: kernel }
    breakpoint: { event: mem:alpha:x:u, period: 1, step: { call: { function: alpha } }, mode: user }

setup:
  - migrate: 1

events:
  source:
    event: $source.event
    period: $source.period
    sample: [ip, tid, id, cpu, callchain, regs_user, regs_intr]
    sample_regs_user: [pc]
    sample_regs_intr: [pc]
    inherit: true

workload:
  - thread: { name: child, steps: [$source.step, mark: done] }

expect:
  - samples: { task: child, regs_user.pc: workload }
    between: [start, done] # an exiting task has no user stack left
    all: { cpumode: $source.mode, id: source, cpu: 1, regs_intr.pc: ip, callchain.1: ip, callchain: { contains: regs_user.pc } }

snapshot: none
