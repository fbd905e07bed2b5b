about: Context-switch records are written backward too.

events:
  side: { event: dummy:u, track: [context_switch], sample: [tid], sample_id_all: true, overwrite: true }

workload:
  - sleep: 1ms
  - sleep: 1ms

expect:
  - records: SWITCH
    count: ">= 4"
    cycle: [{ task: main, switch_out: true }, { task: main, switch_out: false }]

snapshot: none
