about: A fault is sampled in the mode that it happened in, by the events that do not exclude that mode.

matrix:
  modes:
    user: { letters: u, seen: [{ cpumode: user, ip: store, addr: heap+0 }] }
    kernel: { letters: k, seen: [{ cpumode: kernel, ip: kernel, addr: heap+1 page..2 pages }] }
    both: { letters: uk, seen: [{ cpumode: user, ip: store }, { cpumode: kernel, ip: kernel }] }

events:
  faults: { event: "minor-faults:$modes.letters", period: 1, sample: [ip, addr] }

workload:
  - map: { name: heap, size: 2 pages }
  - store: heap
  - syscall: { call: uname, args: [heap+1 page] }

expect:
  - { samples: { addr: heap }, sequence: [$modes.seen], all: { exact_ip: false } }

snapshot: none
