class: strict
may_skip:
  - needs: "pmu:*"
  - { needs: hazardous, cases: "tasks::*" }
  - passes
