about: Fields that lie next to each other in a sample keep their order and their own values.

matrix:
  fields:
    identifier+ip+tid: { ask: { sample: [identifier, ip, tid] }, is: { identifier: faults, ip: store, task: main } }
    tid+time+addr: { ask: { sample: [tid, time, addr], clockid: monotonic }, is: { task: main, time: start..end, addr: heap+24 } }
    addr+id: { ask: { sample: [addr, id] }, is: { addr: heap+24, id: faults } }
    stream_id+cpu+period: { ask: { sample: [stream_id, cpu, period] }, is: { stream_id: faults, cpu: 0, period: 1 } }
    period+read+callchain:
      ask: { sample: [period, read, callchain], read: [id], exclude_callchain_kernel: true }
      is: { period: 1, read: { value: 1, id: faults }, callchain: [USER, store, enter] }
    callchain+raw+regs_user:
      ask: { sample: [callchain, raw, regs_user], sample_regs_user: [val0], exclude_callchain_kernel: true }
      is: { callchain: [USER, store, enter], raw: "00000000", regs_user.val0: 11 }
    regs_user+stack_user:
      ask: { sample: [regs_user, stack_user], sample_regs_user: [val0], sample_stack_user: 8 }
      is: { regs_user.val0: 11, stack_user.words: [21] }
    weight+data_src: { ask: { sample: [weight, data_src] }, is: { weight: 0, data_src: "> 0" } }
    data_src+transaction+regs_intr:
      ask: { sample: [data_src, transaction, regs_intr], sample_regs_intr: [val0] }
      is: { data_src: "> 0", transaction: 0, regs_intr.val0: 11 }

setup:
  - migrate: 0

events:
  faults: { <<: $fields.ask, event: minor-faults:u, period: 1 }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap+24, regs: { val0: 11 }, stack: [21] }

expect:
  - { samples: faults, is: $fields.is }

snapshot: none
