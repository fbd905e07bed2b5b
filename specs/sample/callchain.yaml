about: A callchain lists the faulting function and then each caller, afresh for every sample.

events:
  faults: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [callchain] }

workload:
  - map: { name: heap, size: 3 pages }
  - store: { region: heap, depth: 8 }
  - store: { region: heap+1 page }
  - load: { region: heap+2 pages, depth: 2 }

expect:
  - samples: faults
    sequence:
      - callchain: [USER, store, frame8, frame7, frame6, frame5, frame4, frame3, frame2, frame1, enter]
      - callchain: [USER, store, enter]
      - callchain: [USER, load, frame2, frame1, enter]
