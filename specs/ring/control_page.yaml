about: A new control page describes its ring, and offers a software event no counter to read directly.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+mmap_page+capabilities+and+docs"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+broken+union+in+%27struct+perf_event_mmap_page%27"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+capabilities+bitfield+compatibility+in+%27struct+perf_event_mmap_page%27"

matrix:
  ring:
    no_data: { pages: 0, overwrite: false }
    one_page: { pages: 1, overwrite: false }
    large: { pages: 128, overwrite: false }
    backward: { pages: 4, overwrite: true }

events:
  faults: { event: minor-faults:u, period: 1, start: disabled, ring: $ring }

workload:
  - mark: fresh

expect:
  - page: { at: fresh }
    is:
      { version: 0, compat_version: 0, lock: { all_of: ["> 0", multiple_of: 2] }, index: 0, offset: 0, time_enabled: 0, time_running: 0,
        cap_bit0: false, cap_bit0_is_deprecated: true, cap_user_rdpmc: false, size: 96,
        data_head: 0, data_tail: 0, data_offset: 1 page, data_size: $ring.pages * 1 page,
        aux_head: 0, aux_tail: 0, aux_offset: 0, aux_size: 0 }

snapshot: none
