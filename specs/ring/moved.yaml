about: A ring's mapping can be moved but not grown, and the ring lasts until it is unmapped at its new address.

events:
  faults: { event: minor-faults:u, ring: none, start: disabled }

workload:
  - map: { name: heap, size: 3 pages }
  - map: { name: first, event: faults, size: 2 pages }
  - remap: { region: first, to: grown, size: 3 pages, fails: EFAULT }
  - remap: { region: first, to: second }
  - enable: faults
  - touch: heap
  - disable: faults
  - enable: faults
  - disable: faults
  - read_page: { region: second, name: direct }
  - poll: faults
  - unmap: second
  - poll: faults

expect:
  - { reads: direct, is: { value: 3 } }
  - { polls: faults, sequence: [hup: false, hup: true] }

snapshot: none
