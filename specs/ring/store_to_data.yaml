about: A store to a data page of a writable ring kills the task, whether or not the page was read first.

matrix:
  first: { unread: [], read: [load: mapping+1 page] }

events:
  bare: { event: dummy:u, ring: none }

workload:
  - fork:
      name: child
      ends: [SIGBUS, SIGSEGV]
      steps:
        - map: { name: mapping, event: bare, size: 2 pages }
        - store: mapping+1032 # data_tail
        - poll: bare
        - $first
        - store: mapping+1 page

expect:
  - { polls: bare, is: { hup: false } }

snapshot: none
