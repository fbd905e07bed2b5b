version: 1
class: lenient
provides: [perf_events]
may_skip:
  - needs: newer_kernel
  - { needs: hazardous, cases: "sk*" }
  - "tasks::*"
