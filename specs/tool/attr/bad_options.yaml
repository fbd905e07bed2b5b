about: perf record refuses options that contradict each other, and does not start the command.

matrix:
  options:
    period_and_frequency: { flags: -c 1 -F 100, says: "*frequency and period*" }
    strict_frequency: { flags: -F 2000000000 --strict-freq, says: "*Maximum frequency*exceeded*" }
    user_and_kernel: { flags: --all-user --all-kernel, says: "*cannot be used with*" }

recorder: { run: "perf record --no-bpf-event -e faults:u ${options.flags} echo started", ends: [129, 234] }

expect:
  - messages: recorder
    any: { line: $options.says }
  - printed: recorder
    count: 0
