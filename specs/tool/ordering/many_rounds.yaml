about: Samples that two CPUs write in turn over many rounds are each delivered once, in the order of their times.
requires: [two_cpus]

matrix:
  form:
    file: { options: "" }
    pipe: { options: -o - }

# Each ping wakes perf, which copies the rings and ends a round.
recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -k monotonic --sample-cpu --control fifo:<control>
  ${form.options} -- <workload>
readers:
  lines: perf script -i <input> -F comm,tid,cpu,time,ip,sym --ns
  rounds: perf script -i <input> -F tid --show-round-events
  top: perf report -i <input> -n --sort comm,symbol

definitions:
  - &turns
    repeat:
      times: 30
      steps:
        - [migrate: 1, touch: heap, advise: { region: heap, advice: dontneed }, rename: odd]
        - [migrate: 0, store: heap, advise: { region: heap, advice: dontneed }, rename: even]

workload:
  - map: { name: heap, size: 8 pages }
  - rename: even
  - [*turns, mark: { name: round1, control: ping }]
  - [*turns, mark: { name: round2, control: ping }]
  - [*turns, mark: { name: round3, control: ping }]
  - [*turns, mark: { name: round4, control: ping }]
  - [*turns, mark: { name: round5, control: ping }]
  - [*turns, mark: { name: round6, control: ping }]
  - *turns

expect:
  - printed: { by: lines, ip: [touch, store] }
    count: 1890
    cycle: [{ comm: even, symbol: touch, times: 8 }, { comm: odd, symbol: store }]
  - { printed: lines, increasing: time, agrees: true }
  - { printed: { by: rounds, line: PERF_RECORD_FINISHED_ROUND }, count: ">= 7" }
  - printed: { by: top, symbol: [touch, store] }
    sequence: [{ comm: even, symbol: touch, samples: 1680 }, { comm: odd, symbol: store, samples: 210 }]
