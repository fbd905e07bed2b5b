about: The address, length and access letters of a breakpoint decide which accesses it counts.
requires: [breakpoints, four_watchpoints]

matrix:
  syntax:
    lengths:
      events: mem:<data>/1:w:u -e mem:<data+16>/2:w:u -e mem:<data+32>/4:w:u -e mem:<data+48>/8:w:u
      opens:
        [{ bp_len: 1, bp_type: 2 }, { bp_len: 2, bp_type: 2 }, { bp_len: 4, bp_type: 2 }, { bp_len: 8, bp_type: 2 }]
      counts: [value: 1, value: 2, value: 4, value: 8]
    accesses:
      events: mem:<data>:u,mem:<data+16>:w:u,mem:<data+32>/2:rw:u -e mem:<data+48>/8:wr:u
      opens:
        [{ bp_len: 4, bp_type: 3 }, { bp_len: 4, bp_type: 2 }, { bp_len: 2, bp_type: 3 }, { bp_len: 8, bp_type: 3 }]
      counts: [value: 5, value: 4, value: 3, value: 9]

recorder: perf stat -x, -e ${syntax.events} -- <workload>

# Each byte is written once, and the first byte of each breakpoint is read once.
workload:
  - map: { name: data, size: 1 page, populate: true }
  - store: { region: data, times: 64, stride: 1 }
  - load: { region: data, times: 4, stride: 16 }

expect:
  - opens: { used: true }
    sequence: $syntax.opens
    all: { type: 5, exclude_kernel: true }
    first: { bp_addr: data+0 }
    stride: { bp_addr: 16 }
  - printed: recorder
    sequence: $syntax.counts
