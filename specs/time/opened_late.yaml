about: An event that a running task opens on itself accumulates time from the open, and none from before.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+scaling+vs.+perf_install_in_context%28%29"

events:
  template: { event: dummy:u, read: [time_enabled, time_running], start: open }

# These are raw system calls, because an `open` step causes a context switch, which updates the time.
workload:
  - spin: { for: 3ms }
  - clock: before
  - syscall: { call: perf_event_open, args: [attr: template, 0, -1, -1, 0], name: late }
  - spin: { for: 1ms }
  - syscall: { call: read, args: [result: late, words: [0, 0, 0], 24], name: seen }
  - clock: after

expect:
  - calls: seen
    is: { result: 24, data.u64@8: 750us..101% * after.wall_time - 101% * before.wall_time, data.u64@16: data.u64@8 }
