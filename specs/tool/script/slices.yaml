about: Percentages and relative times count from the first sample of the recording to the last.

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  first_half: perf script -F time,addr --ns --time 50%/1
  second_half: perf script -F time,addr --ns --time 50%/2
  whole: perf script -F time,addr --ns --time 0%-100%
  ends: perf script -F time,addr --ns --time 25%/1,25%/4
  middle: perf script -F time,addr --ns --time 25%-75%
  relative: perf script -F time,addr --ns --reltime
  later: perf script -F addr --reltime --time 0.001,1000
  steps: perf script -F time,addr --ns --deltatime

workload:
  - map: { name: heap, size: 1 page }
  - repeat: { times: 12, steps: [sleep: { for: 1ms }, touch: heap, advise: { region: heap, advice: dontneed }] }

expect:
  - { samples: faults, name: own }
  - { printed: whole, agrees: true }
  - printed: first_half
    name: early
    first: { time: own.first.time }
    all: { time: "<= own.first.time / 2 + own.last.time / 2 + 2" }
  - printed: second_half
    count: own.count - early.count
    last: { time: own.last.time }
    all: { time: ">= own.first.time / 2 + own.last.time / 2 - 2" }
  - printed: ends
    name: outer
    all:
      time:
        - "<= own.first.time * 3 / 4 + own.last.time / 4 + 2"
        - ">= own.first.time / 4 + own.last.time * 3 / 4 - 2"
  - { printed: middle, count: own.count - outer.count }
  - printed: relative
    count: own.count
    first: { time: 0 }
    last: { time: own.last.time - own.first.time }
  - { printed: later, agrees: { time: ">= own.first.time + 1ms" } }
  - { printed: steps, count: own.count, sum: { time: own.last.time - own.first.time } }
