about: Precise samples that a CPU holds back go to the task that caused them, not to the next one.
requires: [pebs]
alone: true

matrix:
  follows:
    cpu: { target: { cpus: [0] }, inherit: false }
    # The kernel swaps the parent's and the child's event contexts at a switch, so neither event stops.
    family: { target: { task: main, cpus: [0] }, inherit: true }

events:
  precise:
    { event: "cycles:upp", period: 500_009, sample: [ip, tid], target: $follows.target, inherit: $follows.inherit }

setup:
  - migrate: 0
  - map: { name: heap, size: 4K, populate: true }

workload:
  - thread:
      name: child
      steps:
        - repeat: { times: 3, steps: [await: ping, chase: { region: heap, loops: 4_000_000 }, post: pong] }
        - await: ping # a batch that is drained after a thread's exit has tid -1
  - repeat: { times: 3, steps: [spin: { loops: 4_000_000 }, post: ping, await: pong] }
  - post: ping

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { task: main }
  - samples: { event: precise, ip: chase }
    count: ">= 5"
    all: { task: child }

snapshot: shape
