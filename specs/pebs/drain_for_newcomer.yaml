about: A batch of PEBS records stays intact when another precise event starts that needs larger records, or an interrupt for each record.
requires: [pebs]
alone: true

matrix:
  # `single` uses a callchain and not `wakeup_events`, because a counter that the hardware does not reload stops
  # permanently if its record collides.
  newcomer: { wider: [], single: [callchain] }

events:
  # This event is CPU-wide, because the kernel does not stop such an event when it enables a per-task one.
  batched: { event: "cycles:upp", period: 500_009, sample: [ip, tid], target: { cpus: [0] }, may_lose: true }
  newcomer:
    event: instructions:upp
    period: 300_007
    sample: [ip, regs_intr, $newcomer]
    sample_regs_intr: [bx]
    start: disabled
    may_lose: true # before Skylake, the two events' records may collide

setup:
  - migrate: 0
  - map: { name: heap, size: 4K, populate: true }

workload:
  - spin: { loops: 12_000_000 }
  - enable: newcomer
  - load: { region: heap, times: 6_000_000, stride: 0, regs: { bx: 11 } }

expect:
  - samples: { event: batched, ip: spin }
    count: ">= 5"
    all: { task: main }
  - samples: { event: batched, ip: load }
    count: ">= 3"
  - samples: { event: batched, task: main }
    share: { of: { ip: [spin, load] }, is: ">= 70%" }
  - samples: { event: newcomer, ip: load }
    all: { regs_intr.bx: 11 }
  - samples: { event: newcomer, ip: spin }
    count: 0

snapshot: none
