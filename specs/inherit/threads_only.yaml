about: With inherit_thread, threads and the threads that they start inherit an event, but forked processes and their descendants do not.
since: "5.13"
keep_contexts: true

events:
  threads: { event: minor-faults:u, inherit: true, inherit_thread: true }
  everyone: { event: minor-faults:u, inherit: true }

workload:
  - map: { name: heap, size: 31 pages }
  - thread:
      name: worker
      steps:
        - store: heap
        - thread: { name: helper, steps: [touch: { region: heap+1 page, size: 2 pages }] }
        - wait: helper
        - fork: { name: spawned, steps: [touch: { region: heap+3 pages, size: 4 pages }] }
  - wait: worker
  - fork:
      name: child
      steps:
        - touch: { region: heap+7 pages, size: 8 pages }
        - thread: { name: childs_thread, steps: [touch: heap+15 pages] }

expect:
  - { counter: threads, is: { value: 3 } }
  - { counter: everyone, is: { value: 31 } }
