about: The PERIOD ioctl on another task's disabled event returns and takes effect, whether that task is asleep or running on another CPU.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+PERF_EVENT_IOC_PERIOD+deadlock"]
hazardous_before: ["4.4"]

matrix:
  busy: [false, true]

events:
  faults: { event: minor-faults:u, period: 1000, sample: [addr], target: { task: worker } }

setup:
  - migrate: 0
  - map: { name: heap, size: 8 pages }
  - thread:
      name: worker
      steps: [migrate: 1, await: go, store: heap, post: ready, await: { gate: go, busy: $busy }, touch: heap]

workload:
  - post: go
  - await: ready
  - disable: faults
  - period: { event: faults, value: 3 }
  - enable: faults
  - post: go

expect:
  - samples: faults
    sequence: [addr: heap+3 pages, addr: heap+6 pages]
