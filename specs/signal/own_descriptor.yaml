about: Each member of a group signals through its own descriptor.

events:
  alphas: { event: "mem:alpha:x:u", period: 1, signal: SIGUSR1 }
  betas: { event: "mem:beta:x:u", period: 1, signal: SIGUSR2, group: alphas }

workload:
  - call: beta
  - call: alpha
  - call: beta

expect:
  - signals: {}
    sequence: [{ signal: SIGUSR2, event: betas }, { signal: SIGUSR1, event: alphas }, { signal: SIGUSR2, event: betas }]
