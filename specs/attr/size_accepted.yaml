about: Any attr size from the first published one up to a page is taken, if the part that the kernel does not know is zero.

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
  - map: { name: heap, size: 12K }
  - touch: heap

expect:
  - counter: {}
    count: 7
    all: { value: 3 }
  - attr: {}
    sequence: [{ size: 0 }, { size: 64 }, { size: 65 }, { size: 72 }, { size: 100 }, { size: 1024 }, { size: 4096 }]
