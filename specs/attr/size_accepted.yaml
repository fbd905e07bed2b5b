about: The kernel accepts any attr size from the first published size up to a page, provided that the bytes it does not know are zero.

events:
  # 0 stands for the first published size, 64.
  unset: { event: minor-faults:u, size: 0 }
  first: { event: minor-faults:u, size: 64 }
  odd: { event: minor-faults:u, size: 65 }
  second: { event: minor-faults:u, size: 72 }
  between: { event: minor-faults:u, size: 100 }
  future: { event: minor-faults:u, size: 1024 }
  page: { event: minor-faults:u, size: 4096 }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - counter: {}
    count: 7
    all: { value: 3 }
  - attr: {}
    sequence: [{ size: 0 }, { size: 64 }, { size: 65 }, { size: 72 }, { size: 100 }, { size: 1024 }, { size: 4096 }]
