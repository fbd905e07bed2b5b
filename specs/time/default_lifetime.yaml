about: On the default clock, a task's samples lie after its FORK and before its EXIT.
links: [https://cdn.kernel.org/pub/linux/kernel/v6.x/ChangeLog-6.1.16]
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid, time], inherit: true }
  stores: { event: mem:heap/1:w:u, period: 1, sample: [tid, time], inherit: true }
  side: { event: dummy:u, track: [task, comm], sample: [tid, time], sample_id_all: true, inherit: true }

workload:
  - map: { name: heap, size: 3 pages }
  - $task: { name: child, steps: [rename: working, touch: heap] }
  - wait: child
  - rename: done

expect:
  - { records: FORK, name: born, count: 1 }
  - { records: EXIT, name: gone, count: 1 }
  - { records: { comm: working, type: COMM }, name: began, is: { time: born.first.time..gone.first.time } }
  - { records: { comm: done, type: COMM }, is: { time: "> gone.first.time" } }
  - samples: { task: child }
    count: 4
    all: { time: { all_of: [began.first.time..gone.first.time, "> born.first.sample_id.time", "< gone.first.sample_id.time"] } }
