about: A capture holds every kind of step result.
tags: [journal]

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [ip, tid, time, addr, read, callchain]
    read: [id]
    clockid: monotonic
    ring: { pages: 1, drain: manual, wakeup_events: 2 }
  signalled: { event: minor-faults:u, period: 2, sample: [addr], signal: SIGRT, ring: { pages: 1, wakeup_events: 1 } }
  names: { event: dummy:u, track: [comm], ring: 1 }

workload:
  - map: { name: heap, size: 16K }
  - poll: { event: faults, name: idle }
  - touch: { region: heap, size: 8K }
  - mark: half
  - read: { event: faults, name: early }
  - poll: { event: faults, name: woken }
  - ioctl: { event: faults, request: PERIOD, arg: { words: [1] }, name: same_period }
  - ioctl: { event: faults, request: 0x24ff, name: unknown, fails: ENOTTY }
  - syscall: { call: getppid, name: parent }
  - unshare: { namespaces: [uts], name: apart }
  - rename: renamed
  - touch: heap+8K

expect:
  - samples: faults
    count: faults.value
    all: { ip: touch, task: main, time: start..end }
    stride: { addr: 4K }
  - samples: faults
    between: [half, end]
    sequence: [{ addr: heap+8K }, { addr: heap+12K }]
  - reads: early
    is: { value: 2, id: faults }
  - polls: faults
    sequence: [{ name: idle, in: false }, { name: woken, in: true }]
  - signals: SIGRT
    all: { event: signalled }
  - calls: same_period
    is: { result: 0 }
  - calls: unknown
    is: { step: ioctl }
  - calls: apart
    count: 1
  - page: { event: faults, at: half }
    is: { data_head: "> 0", data_tail: 0 }
  - attr: faults
    is: { sample_period: 1 }
  - records: COMM
    is: { comm: renamed }
