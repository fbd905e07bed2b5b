about: context-switches counts preemptions and yields too, and their records carry the preemption flag.

events:
  switches: { event: context-switches, track: [context_switch], start: disabled }

setup:
  - migrate: 0
  - thread: { name: rival, steps: [await: go, post: running, await: { gate: done, busy: true }] }

workload:
  - enable: switches
  - post: go
  - await: { gate: running, busy: true }
  - yield
  - disable: switches
  - post: done

expect:
  - records: { type: SWITCH, switch_out: true }
    count: switches.value
    all: { switch_out_preempt: true }
