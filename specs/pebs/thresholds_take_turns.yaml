about: Two load events with different thresholds share one register in turn, and each keeps to its own threshold.
requires: [pebs, mem_loads]

events:
  slow: { event: "cpu/mem-loads,ldlat=40/upp", period: 101, sample: [addr, weight], read: [time_enabled, time_running] }
  any: { event: "cpu/mem-loads,ldlat=3/upp", period: 1009, sample: [addr, weight], read: [time_enabled, time_running] }

setup:
  - map: { name: hot, size: 4K, populate: true }
  - map: { name: cold, size: 16M, populate: true }

workload:
  # The kernel rotates the events at each tick, which is at most 10 ms.
  - repeat: { times: 12, steps: [chase: { region: hot, for: 2ms }, chase: { region: cold, for: 3ms }] }

expect:
  - samples: { event: slow, addr: cold }
    # Some CPUs compare the instruction's latency with the threshold, but report the cache latency, which is lower.
    share: { of: { weight: ">= 40" }, is: ">= 50%" }
  - samples: { event: any, addr: hot }
    any: { weight: "< 40" }
  - counter: { event: [slow, any] }
    all: { time_running: "< time_enabled" }

snapshot: shape
