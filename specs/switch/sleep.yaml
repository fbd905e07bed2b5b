about: A task that sleeps is switched out, without the preemption flag, and in again.

events:
  switches: { event: dummy:u, track: [context_switch], sample: [tid, time], sample_id_all: true }
  unasked: { event: dummy:u, track: [task] }

workload:
  - repeat: { times: 3, steps: [sleep: 1ms] }

expect:
  - records: switches
    all: { type: SWITCH, task: main, length: 24 }
    cycle: [{ switch_out: true }, { switch_out: false, switch_out_preempt: false }]
    increasing: time
  - records: { event: switches, switch_out: true, switch_out_preempt: false }
    count: 3
  - { records: unasked, count: 0 }
