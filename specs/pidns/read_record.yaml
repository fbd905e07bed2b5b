about: A READ record names the child that exited by its ids in the opener's namespace.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Use+PID+namespaces+properly"

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, inherit: true, inherit_stat: true, ring: { per: cpu } }
  # This event is not inherited, which stops the kernel from swapping event contexts between tasks.
  own: dummy:u

workload:
  - map: { name: heap, size: 3 pages }
  - unshare: { namespaces: [pid] }
  - fork: { name: init, steps: [open: [faults, own], thread: { name: worker, steps: [touch: heap] }] }

expect:
  - { records: { type: READ, read.value: "> 0" }, name: last_read, is: { pid: 1, tid: 2, read.value: 3 } }

known_bug:
  bug: no-read-record-at-exit
  expect:
    - { records: { type: READ, read.value: "> 0" }, count: 0 }
  replaces: last_read
