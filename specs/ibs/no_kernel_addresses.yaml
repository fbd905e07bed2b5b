about: An event for user mode drops the ops of microcode that read the kernel's memory or branch into the kernel.
requires: [hardware, ibs, ibs_mode_filter]

matrix:
  leak:
    addr: { sample: addr, field: addr }
    raw_address: { sample: raw, field: ibs_op.dc_lin_addr }
    raw_target: { sample: raw, field: ibs_op.br_target }

events:
  sampled: { event: "ibs_op/cnt_ctl,swfilt/u", period: 50_000, sample: [ip, $leak.sample] }

workload:
  - spin: { loops: 15_000_000 }
  - repeat: { times: 2000, steps: [syscall: getppid] }

expect:
  - samples: sampled
    count: ">= 20"
    none: { $leak.field: kernel }
