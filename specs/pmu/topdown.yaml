about: The four topdown metrics add up to their group's slots, at each read and across a context switch.
since: "5.10"

events:
  slots: { event: "slots:u", read: [group] }
  retiring: { event: "topdown-retiring:u", group: slots }
  bad_speculation: { event: "topdown-bad-spec:u", group: slots }
  frontend: { event: "topdown-fe-bound:u", group: slots }
  backend: { event: "topdown-be-bound:u", group: slots }

workload:
  - spin: { loops: 2_000_000 }
  - read: { event: slots, name: early }
  - sleep: 1ms
  - spin: { loops: 2_000_000 }
  - read: { event: slots, name: late }

expect:
  - reads: slots
    count: 2
    all:
      values.0.value:
        all_of:
          - ">= 95% * values.1.value + 95% * values.2.value + 95% * values.3.value + 95% * values.4.value"
          - "<= 105% * values.1.value + 105% * values.2.value + 105% * values.3.value + 105% * values.4.value"
    increasing: [values.0.value, values.1.value]

snapshot: none
