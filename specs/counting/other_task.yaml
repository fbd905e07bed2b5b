about: An event on another task counts that task alone, and keeps its count when the task is gone.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Do+not+check+PERF_EVENT_STATE_EXIT+on+syscall+read+path"

matrix:
  task: [thread, fork]

events:
  theirs: { event: minor-faults:u, target: { task: other } }
  own: minor-faults:u

setup:
  - map: { name: heap, size: 10 pages }
  - $task:
      name: other
      steps: [await: go, touch: { region: heap, size: 2 pages }, post: halfway, await: finish, touch: { region: heap, size: 7 pages }]

workload:
  - touch: heap+7 pages
  - post: go
  - await: halfway
  - read: { event: theirs, name: alive }
  - post: finish
  - wait: other

expect:
  - { reads: alive, is: { value: 2 } }
  - { counter: theirs, is: { value: 7 } }
  - { counter: own, is: { value: 3 } }
