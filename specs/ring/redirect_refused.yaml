about: An event cannot be redirected to a ring that it could not write to safely.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+races+and+clean+up+perf_event+and+perf_mmap_data+interaction"
hazardous_before: ["3.0"]

setup:
  - thread: { name: other, steps: [await: done] }

events:
  bare: { event: dummy:u, ring: none }
  also_bare: { event: dummy:u, ring: none }
  bare_backward: { event: dummy:u, write_backward: true, ring: none }
  bare_raw_clock: { event: dummy:u, clockid: monotonic_raw, ring: none }
  mapped: { event: dummy:u, ring: 1 }
  also_mapped: { event: dummy:u, ring: 1 }
  backward: { event: dummy:u, ring: { pages: 1, overwrite: true } }
  monotonic: { event: dummy:u, clockid: monotonic, ring: 1 }
  other_task: { event: dummy:u, target: { task: other }, ring: 1 }
  one_cpu: { event: dummy:u, target: { task: main, cpus: [0] }, ring: 1 }

workload:
  - redirect: { event: bare, to: bare, fails: EINVAL }
  - redirect: { event: bare, to: also_bare, fails: EINVAL }
  - redirect: { event: mapped, to: also_mapped, fails: EINVAL }
  - redirect: { event: mapped, to: none, fails: EINVAL }
  - redirect: { event: bare, to: backward, fails: EINVAL }
  - redirect: { event: bare_backward, to: mapped, fails: EINVAL }
  - redirect: { event: bare, to: monotonic, fails: EINVAL }
  - redirect: { event: bare_raw_clock, to: monotonic, fails: EINVAL }
  - redirect: { event: bare, to: other_task, fails: EINVAL }
  - redirect: { event: bare, to: one_cpu, fails: EINVAL }
  - ioctl: { event: bare, request: set_output, arg: 9999, fails: EBADF }
  - ioctl: { event: bare, request: set_output, arg: 2, fails: EBADF } # this descriptor is open, but is not an event
  - poll: { event: bare, name: still_bare }
  - post: done

expect:
  - { polls: still_bare, is: { hup: true } }

snapshot: none
