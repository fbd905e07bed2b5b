about: Software events take five clocks, and a breakpoint only the two that are safe in an NMI.

events:
  realtime: { event: dummy:u, clockid: realtime }
  monotonic: { event: dummy:u, clockid: monotonic }
  monotonic_raw: { event: cpu-clock:u, clockid: monotonic_raw }
  boottime: { event: task-clock:u, clockid: boottime }
  tai: { event: cpu-clock:u, clockid: tai }
  process_time: { event: dummy:u, clockid: 2, fails: EINVAL }
  thread_time: { event: dummy:u, clockid: 3, fails: EINVAL }
  realtime_coarse: { event: dummy:u, clockid: 5, fails: EINVAL }
  monotonic_coarse: { event: dummy:u, clockid: 6, fails: EINVAL }
  realtime_alarm: { event: dummy:u, clockid: 8, fails: EINVAL }
  boottime_alarm: { event: dummy:u, clockid: 9, fails: EINVAL }
  past_tai: { event: dummy:u, clockid: 12, fails: EINVAL }
  negative: { event: dummy:u, clockid: -1, fails: EINVAL }
  not_used: { event: dummy:u, clockid: 12, use_clockid: false }

  trap_monotonic: { event: "mem:alpha:x:u", clockid: monotonic }
  trap_monotonic_raw: { event: "mem:alpha:x:u", clockid: monotonic_raw }
  trap_realtime: { event: "mem:alpha:x:u", clockid: realtime, fails: EINVAL }
  trap_boottime: { event: "mem:alpha:x:u", clockid: boottime, fails: EINVAL }
  trap_tai: { event: "mem:alpha:x:u", clockid: tai, fails: EINVAL }

snapshot: none
