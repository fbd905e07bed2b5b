about: A descriptor is open for reading and writing, and closes at exec only with FD_CLOEXEC.

events:
  kept: dummy:u
  closed: { event: dummy:u, flags: [fd_cloexec] }
  sibling: { event: dummy:u, group: closed }
  closed_sibling: { event: dummy:u, group: kept, flags: [fd_cloexec] }

# Command 1 is F_GETFD, and 3 is F_GETFL.
workload:
  - syscall: { call: fcntl, args: [{ event: kept }, 1], name: without }
  - syscall: { call: fcntl, args: [{ event: closed }, 1], name: with }
  - syscall: { call: fcntl, args: [{ event: sibling }, 1], name: sibling_without }
  - syscall: { call: fcntl, args: [{ event: closed_sibling }, 1], name: sibling_with }
  - syscall: { call: fcntl, args: [{ event: kept }, 3], name: mode }

expect:
  - calls: {}
    sequence: [{ result: 0 }, { result: 1 }, { result: 0 }, { result: 1 }, { result: 2 }]
