about: A task that loses its CPU while it could still run is switched out with the preemption flag.

events:
  switches: { event: dummy:u, track: [context_switch], start: disabled }

setup:
  - migrate: 0
  - thread: { name: rival, steps: [await: go, post: done] }

# The rival can only answer by taking the CPU from the main task, which never blocks.
workload:
  - enable: switches
  - post: go
  - await: { gate: done, busy: true }
  - disable: switches

expect:
  - records: switches
    cycle:
      - { switch_out: true, switch_out_preempt: true }
      - { switch_out: false, switch_out_preempt: false }
