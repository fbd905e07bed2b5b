about: A physical address has the same page offset as the virtual address, whether or not `addr` is sampled.

matrix:
  beside: [[], [addr]]

events:
  faults: { event: minor-faults:u, period: 1, sample: [phys_addr, $beside] }

workload:
  # One page is mapped three times, so that each access faults.
  - map: { name: first, size: 1 page, file: one, shared: true }
  - map: { name: second, size: 1 page, file: one, shared: true }
  - map: { name: third, size: 1 page, file: one, prot: r }
  - store: first
  - store: { region: second+0x801, width: 1 }
  - load: { region: third+1 page - 1, width: 1 }

expect:
  - { samples: faults, name: all, first: { phys_addr: { all_of: ["> 0", { multiple_of: 1 page }] } } }
  - samples: faults
    sequence: [phys_addr: present, phys_addr: all.first.phys_addr + 0x801, phys_addr: all.first.phys_addr + 1 page - 1]
