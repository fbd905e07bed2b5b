about: All members of a group stop when their task leaves the CPU and start when it is back, whatever their kinds.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Fix+event+group+handling+in+__perf_event_sched_%2A%28%29"]

matrix:
  leader: { clock: task-clock:u, breakpoint: "mem:beta:x:u" }

events:
  leader: $leader
  faults: { event: minor-faults:u, group: leader }
  calls: { event: "mem:alpha:x:u", group: leader }

setup:
  - migrate: 0

workload:
  - map: { name: own, size: 1 page }
  - map: { name: other, size: 4 pages }
  - thread:
      name: neighbour
      steps: [repeat: { times: 4, steps: [await: ping, touch: other, advise: { region: other, advice: dontneed }, call: alpha, post: pong] }]
  - repeat: { times: 4, steps: [post: ping, await: pong, store: own, advise: { region: own, advice: dontneed }, call: { function: alpha, times: 2 }] }

expect:
  - { counter: faults, is: { value: 4 } }
  - { counter: calls, is: { value: 8 } }
