about: A sample is whole, whichever of its words falls on the end of the ring.

matrix:
  direction: { forward: false, backward: true }

setup:
  - migrate: 0

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [identifier, ip, tid, time, addr, id, stream_id, cpu, period, read, callchain, raw, regs_user, stack_user, data_src, regs_intr]
    read: [id]
    sample_regs_user: [val0, arg0, val9]
    sample_regs_intr: [val1, val2]
    sample_stack_user: 32
    exclude_callchain_kernel: true
    clockid: monotonic
    ring: { pages: 1, drain: manual, overwrite: $direction }

workload:
  - map: { name: heap, size: 1 page }
  # A record is an odd number of words. So as many records as the ring has words start once at each word.
  - repeat:
      times: 1 page / 8 / 14 + 1
      steps:
        - repeat:
            times: 14
            steps:
              - store: { region: heap+24, depth: 2, regs: { val0: -2, val1: -3, val2: -4, val9: -5 }, stack: [-6, -7, -8, -9] }
              - advise: { region: heap, advice: dontneed }
        - drain: faults

expect:
  - samples: faults
    count: 1 page / 8 / 14 * 14 + 14
    stride: { read.value: 1 }
    all:
      { length: 33 * 8, identifier: faults, ip: store, task: main, time: start..end, addr: heap+24, id: faults, stream_id: faults,
        cpu: 0, period: 1, read.id: faults, callchain: [USER, store, frame2, frame1, enter], raw: "00000000",
        regs_user: { abi: 2, val0: -2, arg0: heap+24, val9: -5 }, regs_intr: { abi: 2, val1: -3, val2: -4 }, data_src: "!= 0",
        stack_user: { size: 32, dyn_size: 32, words: [-6, -7, -8, -9] } }

snapshot: none
