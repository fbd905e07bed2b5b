about: A counter misses none of the instructions of a loop, in the task itself or in one that inherits it.

matrix:
  where:
    main: [spin: { loops: 10_000_000 }]
    thread: [thread: { name: child, steps: [spin: { loops: 10_000_000 }] }, wait: child]
    fork: [fork: { name: child, steps: [spin: { loops: 10_000_000 }] }, wait: child]

events:
  instructions: { event: "instructions:uD", inherit: true, read: [time_enabled, time_running] }

workload: $where

expect:
  - counter: instructions
    is: { value: ">= 99% * 20_000_000", time_running: "> 0" } # 2 instructions per iteration; 1% is for errata
