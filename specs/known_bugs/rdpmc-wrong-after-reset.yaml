# Resetting a running counter leaves an offset on the control page that is not sign-extended from the width of
# the counter. The next context switch repairs it. The test rdpmc/rdpmc_reset of perf_event_tests covers
# the same steps.
bug:
  title: After PERF_EVENT_IOC_RESET on a running counter, the count from rdpmc and perf_event_mmap_page is too low by 2^pmc_width
  consequence: wrong_data
  trigger: A program resets a running hardware counter, and reads it with rdpmc before the next context switch.
  workaround: Disable the event before resetting it, or get the count with read().
  on: { kernel: ">=3.4" }
