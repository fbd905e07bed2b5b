about: A fault on an instruction fetch has that instruction as its address.

events:
  faults: { event: page-faults:u, period: 1, sample: [ip, addr] }

workload:
  - map: { name: text, size: 1 page, file: program, code: true }
  - call: { function: alpha, in: text }

expect:
  - { samples: faults, is: { ip: text, addr: ip } }

snapshot: none
