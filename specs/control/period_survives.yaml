about: Progress towards the next sample survives a disable, a reset and a context switch.

events:
  faults: { event: minor-faults:u, period: 5, sample: [addr] }
  calls: { event: "mem:alpha:x:u", period: 5, sample: [regs_user], sample_regs_user: [val0] }

workload:
  - map: { name: heap, size: 15 pages }
  - touch: { region: heap, size: 2 pages }
  - call: { function: alpha, times: 4 }
  - disable: faults
  - disable: calls
  - enable: faults
  - enable: calls
  - call: { function: alpha, regs: { val0: 5 } }
  - touch: { region: heap, size: 8 pages }
  - reset: faults
  - touch: { region: heap, size: 11 pages }
  - sleep: 1ms
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+4 pages }, { addr: heap+9 pages }, { addr: heap+14 pages }]
  - samples: calls
    is: { regs_user.val0: 5 }
  - counter: faults
    is: { value: 7 }

snapshot: transcript
