about: Only the control page of a writable ring can be written, whether or not a data page was read first.

matrix:
  first: { unread: [], read: [load: mapping+1 page] }

events:
  bare: { event: dummy:u, ring: none }

workload:
  - map: { name: mapping, event: bare, size: 2 pages }
  - syscall: { call: uname, args: [mapping+2K] } # unused bytes of the control page
  - $first
  - syscall: { call: uname, args: [mapping+1 page], fails: EFAULT }
  - poll: bare

expect:
  - { polls: bare, is: { hup: false } }

snapshot: none
