about: With every field at once, each is in its place, for each kind of event and ring.
since: "5.11"

matrix:
  source: { fault: minor-faults:u, breakpoint: mem:heap+24/8:w:u }
  direction: { forward: false, backward: true }

setup:
  - migrate: 1
  - map: { name: heap, size: 1 huge, pages: thp }

events:
  all:
    event: $source
    period: 1
    sample:
      [identifier, ip, tid, time, addr, id, stream_id, cpu, period, read, callchain, raw, regs_user, stack_user, weight,
       data_src, transaction, regs_intr, phys_addr, cgroup, data_page_size, code_page_size, aux]
    read: [id]
    sample_regs_user: [val0, pc, val9]
    sample_regs_intr: [val1, val2]
    sample_stack_user: 24
    clockid: monotonic
    overwrite: $direction

workload:
  - store: { region: heap+24, depth: 1, regs: { val0: 11, val1: 12, val2: 13, val9: 14 }, stack: [21, 22, 23] }

expect:
  - samples: all
    is:
      { identifier: all, ip: store, task: main, time: start..end, addr: heap+24, id: all, stream_id: all, cpu: 1, period: 1,
        read: { value: 1, id: all }, callchain: [USER, ip, frame1, enter], raw: "00000000",
        regs_user: { abi: 2, val0: 11, pc: ip, val9: 14 }, stack_user: { size: 24, dyn_size: 24, words: [21, 22, 23] },
        weight: 0, data_src: [0x5080021, 0x1e05080021], transaction: 0, regs_intr: { abi: 2, val1: 12, val2: 13 },
        phys_addr: ">= 1 huge", cgroup: "> 0", data_page_size: 1 huge, code_page_size: 1 page }

snapshot: { mask: [data_src] }
