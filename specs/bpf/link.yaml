about: A program that is attached by a link filters overflows until the link is closed.
since: "5.15"

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 2 pages }
  - map: { name: request, size: 1 page, populate: true }
  - bpf: { name: drop, returns: 0 }
  # BPF_LINK_CREATE takes the program, the event and BPF_PERF_EVENT as 32-bit values. They are packed by writing them to
  # a file and reading it back.
  - syscall: { call: memfd_create, args: [{ text: words }, 0], name: file }
  - syscall: { call: write, args: [{ result: file }, { words: [{ bpf: drop }] }, 4] }
  - syscall: { call: write, args: [{ result: file }, { words: [{ event: faults }] }, 4] }
  - syscall: { call: write, args: [{ result: file }, { words: [41] }, 4] }
  - syscall: { call: pread64, args: [{ result: file }, request, 12, 0] }
  - syscall: { call: bpf, args: [28, request, 16], name: link }
  - attach: { event: faults, bpf: drop, fails: EEXIST }
  - store: heap
  - syscall: { call: close, args: [{ result: link }] }
  - store: heap+1 page

expect:
  - { samples: { addr: heap }, is: { addr: heap+1 page } }
