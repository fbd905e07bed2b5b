about: A 32-bit task gets the SIGTRAP of an event in the 32-bit layout of siginfo, with the low half of sig_data.
since: "5.13"
use: ../programs/shared.yaml

setup:
  - $new_data
  - fork: { name: program, steps: [command: { run: [$tasks, catch=5, stop, work=1], cflags: $ia32.cflags }] }
  - $stopped

events:
  writes:
    event: $on_cell
    target: { task: program }
    period: 1
    sample: [addr]
    sigtrap: true
    remove_on_exec: true
    sig_data: 0x1122334455667788

workload: [$resume, $read_data]

expect:
  - { samples: writes, name: hit, count: 1 }
  # The words are si_signo, si_errno, si_code, si_addr, si_perf_data and si_perf_type. TRAP_PERF is 6.
  - calls: data
    is: { data.u32@0: 5, data.u32@4: 0, data.u32@8: 6, data.u32@12: hit.first.addr, data.u32@16: 0x55667788, data.u32@20: 5 }
