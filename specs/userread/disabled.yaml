about: The control page of a disabled event gives what `read` gives, and names no counter.

events:
  faults: { event: minor-faults:u, ring: 1 }

workload:
  - map: { name: page, event: faults, size: 2 pages }
  - map: { name: heap, size: 4 pages }
  - read_page: { region: page, name: first }
  - touch: heap
  - disable: faults
  - enable: faults
  - disable: faults
  - read_page: { region: page, name: mapped }
  - read: { event: faults, name: called }

expect:
  - reads: mapped
    is: { index: 0, value: { all_of: [called.value, ">= 4"] }, lock: { all_of: ["> first.lock", multiple_of: 2] } }
