about: Every sample field is right, for a leader or a sibling, in a forward or backward ring buffer, and however the event is attached.
since: "5.11"
keep_contexts: true
use: shared.yaml

matrix:
  target: $every_way
  backward: $one_backward

definitions:
  - &all
    { <<: $target.keys, period: 1, clockid: monotonic, sample_regs_user: [val0, val9], sample_regs_intr: [val1], sample_stack_user: 16,
      sample_max_stack: 3,
      sample: [identifier, ip, tid, time, addr, id, stream_id, cpu, period, callchain, regs_user, stack_user, regs_intr, phys_addr,
               cgroup, data_page_size, code_page_size] }
  - &hit { depth: 4, regs: { val0: 11, val1: 12, val9: 13 }, stack: [21, 22] }

setup: [migrate: 0, map: { name: heap, size: 1 page, populate: true }]

events:
  first: { <<: *all, event: "mem:heap+24/8:w:u", overwrite: $backward.first }
  second: { <<: *all, event: "mem:heap+72/8:w:u", overwrite: $backward.second, group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps: [migrate: 1, $target.inside, post: ready, await: go, store: { <<: *hit, region: heap+24 }, store: { <<: *hit, region: heap+72 }]
  - await: ready
  - $target.after
  - post: go

expect:
  - samples: {}
    sequence: [{ event: first, identifier: first, id: first, addr: heap+24 }, { event: second, identifier: second, id: second, addr: heap+72 }]
    distinct: stream_id
    stride: { phys_addr: 48 }
    all:
      { ip: store, task: worker, cpumode: user, time: start..end, cpu: 1, period: 1, callchain: [USER, ip, frame4, frame3],
        regs_user: { val0: 11, val9: 13 }, stack_user: { dyn_size: 16, words: [21, 22] }, regs_intr: { val1: 12 }, cgroup: "> 0",
        data_page_size: 1 page, code_page_size: 1 page }
