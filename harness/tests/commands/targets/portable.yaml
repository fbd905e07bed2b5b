about: A fault's sample has its address, the instruction and the registers.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, addr, regs_user], sample_regs_user: [val0, arg0] }

workload:
  - map: { name: heap, size: 3 pages }
  - store: { region: heap+8, width: 8, times: 3, stride: 1 page, regs: { val0: 7 } }

expect:
  - samples: faults
    count: 3
    last: { addr: heap+2 pages+8 }
    all: { ip: store.access8, regs_user: { val0: 7, arg0: addr } }
