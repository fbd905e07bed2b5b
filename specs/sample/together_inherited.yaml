about: A child's samples have every field of its parent's event, with the child's own values.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf+events%3A+Fix+event+inherit+fallout+of+precalculated+headers"
keep_contexts: true

matrix:
  child:
    thread: { task: thread, then: [] }
    fork: { task: fork, then: [] }
    exec: { task: fork, then: [exec: { name: second }] }

setup:
  - migrate: 0

events:
  all:
    event: minor-faults:u
    period: 1
    sample: [identifier, ip, tid, time, addr, id, stream_id, cpu, period, callchain, raw, regs_user, stack_user, weight, transaction, regs_intr]
    sample_regs_user: [val0, pc, val9]
    sample_regs_intr: [val1, val2]
    sample_stack_user: 24
    sample_max_stack: 3
    exclude_callchain_kernel: true
    clockid: monotonic
    inherit: true

workload:
  - $child.task:
      name: child
      steps:
        - $child.then
        - migrate: 1
        - map: { name: heap, size: 1 page }
        - store: { region: heap+24, depth: 4, regs: { val0: 11, val1: 12, val2: 13, val9: 14 }, stack: [21, 22, 23] }

expect:
  - samples: { addr: heap }
    is:
      { identifier: all, ip: store, task: child, time: start..end, addr: heap+24, id: all, stream_id: { not: [0, all] }, cpu: 1,
        period: 1, callchain: [USER, ip, frame4, frame3], regs_user: { abi: 2, val0: 11, pc: ip, val9: 14 },
        stack_user: { size: 24, dyn_size: 24, words: [21, 22, 23] }, regs_intr: { abi: 2, val1: 12, val2: 13 } }

snapshot: { samples: { addr: heap } }
