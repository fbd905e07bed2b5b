about: A tracepoint must exist, and has no branch stack.
requires: [tracefs]

events:
  unknown: { type: 2, config: 0xfff0, fails: EINVAL }
  branches: { event: task:task_rename, period: 1, sample: [branch_stack], branch_sample_type: [any], fails: EOPNOTSUPP }
