about: A cgroup event that is enabled and disabled while none of its tasks is running gets the count and time of their runs in between.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+event+cgroup+tracking"

definitions:
  - &turn [post: ping, await: pong, sleep: 1ms]
  - &timed { event: minor-faults:u, read: [time_enabled, time_running], target: { cgroup: box, cpus: [0] } }

setup:
  - [migrate: 0, map: { name: heap, size: 1 page }, cgroup: { create: box }]
  - fork:
      name: worker
      steps:
        - [cgroup: { enter: box }, post: pong]
        - repeat: { times: 4, steps: [await: ping, store: heap, advise: { region: heap, advice: dontneed }, spin: { for: 2ms }, post: pong] }
  - await: pong

events:
  always: *timed
  switched: { <<: *timed, start: disabled }

workload: [*turn, enable: switched, *turn, disable: switched, *turn, enable: switched, *turn]

expect:
  - counter: switched
    is: { value: 2, time_enabled: 3ms..always.time_enabled - 3ms, time_running: time_enabled }
  - { counter: always, is: { value: 4 } }
