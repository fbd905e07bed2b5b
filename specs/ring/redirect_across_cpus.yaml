about: An event bound to one CPU cannot be redirected to an event on another CPU, or to one that is bound to no CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Ensure+that+IOC_OUTPUT+isn%27t+used+to+create+multi-writer+buffers"
hazardous_before: ["3.0"]

events:
  bare: { event: dummy:u, target: { task: main, cpus: [1] }, ring: none }
  first_cpu: { event: dummy:u, target: { task: main, cpus: [0] }, ring: 1 }
  second_cpu: { event: dummy:u, target: { task: main, cpus: [1] }, ring: { pages: 1, drain: manual } }
  any_cpu: { event: dummy:u, ring: 1 }

workload:
  - redirect: { event: bare, to: first_cpu, fails: EINVAL }
  - redirect: { event: bare, to: any_cpu, fails: EINVAL }
  - redirect: { event: bare, to: second_cpu }
  - poll: { event: bare, name: attached }

expect:
  - { polls: attached, is: { hup: false } }

snapshot: none
