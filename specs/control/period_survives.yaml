about: Progress towards the next sample survives a disable, a reset and a context switch.

events:
  faults: { event: minor-faults:u, period: 5, sample: [addr] }
  calls: { event: "mem:alpha:x:u", period: 5, sample: [regs_user], sample_regs_user: [bx] }

workload:
  - map: { name: heap, size: 60K }
  - touch: { region: heap, size: 8K }
  - call: { function: alpha, times: 4 }
  - disable: faults
  - disable: calls
  - enable: faults
  - enable: calls
  - call: { function: alpha, regs: { bx: 5 } }
  - touch: { region: heap, size: 32K }
  - reset: faults
  - touch: { region: heap, size: 44K }
  - sleep: 1ms
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+16K }, { addr: heap+36K }, { addr: heap+56K }]
  - samples: calls
    is: { regs_user.bx: 5 }
  - counter: faults
    is: { value: 7 }

snapshot: transcript
