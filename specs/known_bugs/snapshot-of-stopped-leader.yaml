# A group is stopped leader first, and only stopping the precise sibling drains the PEBS buffer. By then the leader has no
# counter, so the driver ignores the records' snapshots of it.
bug:
  title: When a group is disabled, the last batch of a precise sibling's samples has the leader's final count in PERF_SAMPLE_READ
  consequence: wrong_data
  trigger: A program disables a group whose leader only counts, while a sibling's PEBS records with counter snapshots wait in a batch.
  workaround: Make the precise event the leader, or give it `wakeup_events`.
  on: { kernel: ">=6.15" }
