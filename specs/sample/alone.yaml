about: Each sample field is right, and of the right size, when it is the only one.

matrix:
  field:
    nothing: { ask: { sample: [] }, is: { length: 8 } }
    identifier: { ask: { sample: [identifier] }, is: { identifier: faults } }
    ip: { ask: { sample: [ip] }, is: { ip: store } }
    tid: { ask: { sample: [tid] }, is: { task: main } }
    time: { ask: { sample: [time], clockid: monotonic }, is: { time: start..end } }
    addr: { ask: { sample: [addr] }, is: { addr: heap+24 } }
    id: { ask: { sample: [id] }, is: { id: faults } }
    stream_id: { ask: { sample: [stream_id] }, is: { stream_id: faults } }
    period: { ask: { sample: [period] }, is: { period: 1, length: 16 } }
    read: { ask: { sample: [read] }, is: { read.value: 1..2 } }
    callchain: { ask: { sample: [callchain] }, is: { callchain: [USER, store, enter] } }
    raw: { ask: { sample: [raw] }, is: { raw: "00000000" } }
    regs_user: { ask: { sample: [regs_user], sample_regs_user: [val0] }, is: { regs_user: { abi: 2, val0: 0xb0b } } }
    stack_user: { ask: { sample: [stack_user], sample_stack_user: 16 }, is: { stack_user: { dyn_size: 16, words: [5, 6] } } }
    weight: { ask: { sample: [weight] }, is: { weight: 0 } }
    data_src: { ask: { sample: [data_src] }, is: { data_src: [0x5080021, 0x1e05080021] } } # all N/A; 5.16 added a level number
    transaction: { ask: { sample: [transaction] }, is: { transaction: 0 } }
    regs_intr: { ask: { sample: [regs_intr], sample_regs_intr: [val0] }, is: { regs_intr: { abi: 2, val0: 0xb0b } } }
    aux: { ask: { sample: [aux] }, is: { u64@8: 0, length: 16 } }

events:
  faults: { <<: $field.ask, event: minor-faults:u, period: 1 }

workload:
  - map: { name: heap, size: 1 page }
  - repeat:
      times: 2
      steps:
        - store: { region: heap+24, regs: { val0: 0xb0b }, stack: [5, 6] }
        - advise: { region: heap, advice: dontneed }

expect:
  - { samples: faults, count: 2, all: { <<: $field.is, misc: 2 } } # user mode, and no flag

snapshot: none
