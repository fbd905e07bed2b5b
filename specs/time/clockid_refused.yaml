about: A clockid is refused if it is unknown, differs from the group's, or is not NMI-safe on an event that can raise an NMI.

definitions:
  - &refused { event: dummy:u, fails: EINVAL }

events:
  process_cputime: { <<: *refused, clockid: 2 }
  thread_cputime: { <<: *refused, clockid: 3 }
  realtime_coarse: { <<: *refused, clockid: 5 }
  monotonic_coarse: { <<: *refused, clockid: 6 }
  unknown: { <<: *refused, clockid: 99 }
  nmi_realtime: { <<: *refused, event: mem:cell/8:w:u, clockid: realtime }
  nmi_boottime: { <<: *refused, event: mem:cell/8:w:u, clockid: boottime }
  nmi_tai: { <<: *refused, event: mem:cell/8:w:u, clockid: tai }
  nmi_monotonic: { event: mem:cell/8:w:u, clockid: monotonic }
  leader: { event: dummy:u, clockid: monotonic }
  same_clock: { event: dummy:u, group: leader, clockid: monotonic }
  other_clock: { <<: *refused, group: leader, clockid: monotonic_raw }
  default_clock: { <<: *refused, group: leader }

workload:
  - map: { name: cell, size: 1 page }
  - store: cell

expect:
  - { counter: nmi_monotonic, is: { value: 1 } }
