about: With inherit_thread, threads and the threads that they start inherit an event, but forked processes and their descendants do not.
since: "5.13"
keep_contexts: true

events:
  threads: { event: minor-faults:u, inherit: true, inherit_thread: true }
  everyone: { event: minor-faults:u, inherit: true }

workload:
  - map: { name: heap, size: 124K }
  - thread:
      name: worker
      steps:
        - store: heap
        - thread: { name: helper, steps: [touch: { region: heap+4K, size: 8K }] }
        - wait: helper
        - fork: { name: spawned, steps: [touch: { region: heap+12K, size: 16K }] }
  - wait: worker
  - fork:
      name: child
      steps:
        - touch: { region: heap+28K, size: 32K }
        - thread: { name: childs_thread, steps: [touch: heap+60K] }

expect:
  - { counter: threads, is: { value: 3 } }
  - { counter: everyone, is: { value: 31 } }
