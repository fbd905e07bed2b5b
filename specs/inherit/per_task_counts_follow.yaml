about: With inherit_stat, each task keeps its own count when the kernel swaps event contexts between related tasks.
since: "5.13"
keep_contexts: true # only the child and the grandchild can then swap contexts

events:
  faults: { event: minor-faults:u, inherit: true, inherit_stat: true, remove_on_exec: true, target: { task: main, cpus: [0] } }

setup:
  - migrate: 0

# The exec makes the kernel report the grandchild's count in a READ record.
workload:
  - map: { name: heap, size: 10 pages }
  - fork:
      name: child
      steps:
        - fork: { name: grandchild, steps: [await: ping, store: heap, post: pong, await: ping, touch: heap+8 pages, exec: next] }
        - touch: { region: heap, size: 5 pages }
        - post: ping
        - await: pong
        - post: ping

expect:
  - records: { type: READ, task: grandchild }
    is: { read.value: 3 }
  - counter: faults
    is: { value: 8 }
