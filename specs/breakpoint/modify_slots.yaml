about: A breakpoint keeps its one slot when its kind changes, even if no other slot is free.
requires: [x86_64]

events:
  changing: { event: "mem:heap:w:u", start: open }
  others: { event: "mem:beta:x:u", copies: 3 }
  fifth: { event: "mem:gamma:x:u", fails: ENOSPC }
  spare: { event: "mem:gamma:x:u", copies: { most: 8, until: ENOSPC } }

workload:
  - map: { name: heap, size: 1 page }
  - repeat:
      times: 3
      steps:
        - modify: { event: changing, to: "mem:alpha:x:u" }
        - modify: { event: changing, to: "mem:heap+1/2:rw:u", fails: EINVAL }
        - call: alpha
        - modify: { event: changing, to: "mem:heap:rw:u" }
        - load: heap
  - open: [fifth]
  - close: others
  - open: [spare]

expect:
  - { counter: changing, is: { value: 6 } }
  - { counter: spare, is: { copies: 3 } }
