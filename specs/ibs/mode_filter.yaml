about: With the software filter, an event gets the samples of its own mode and no others.
requires: [hardware, ibs, ibs_mode_filter]

matrix:
  event:
    ibs_op: ibs_op/swfilt/
    ibs_fetch: ibs_fetch/swfilt/
    precise_cycles: cycles/config2=1/p
  mode:
    user: { letter: u, name: user, other_code: kernel }
    kernel: { letter: k, name: kernel, other_code: [zigzag, touch] }

events:
  sampled: { event: "${event}${mode.letter}", period: 100_000, sample: [ip] }

workload:
  - map: { name: heap, size: 2048 pages }
  - zigzag: { loops: 4_000_000 }
  - touch: heap

expect:
  - samples: sampled
    count: ">= 3"
    all: { cpumode: $mode.name }
    none: { ip: $mode.other_code }
