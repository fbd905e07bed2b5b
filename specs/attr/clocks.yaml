about: Every software PMU accepts the clocks that are not NMI-safe, and no event accepts an alarm clock or an unknown clock.

events:
  realtime: { event: dummy:u, clockid: realtime }
  boottime: { event: task-clock:u, clockid: boottime }
  tai: { event: cpu-clock:u, clockid: tai }
  safe_in_nmi: { event: "mem:alpha:x:u", clockid: monotonic_raw }
  realtime_alarm: { event: dummy:u, clockid: 8, fails: EINVAL }
  boottime_alarm: { event: dummy:u, clockid: 9, fails: EINVAL }
  past_tai: { event: dummy:u, clockid: 12, fails: EINVAL }
  negative: { event: dummy:u, clockid: -1, fails: EINVAL }
