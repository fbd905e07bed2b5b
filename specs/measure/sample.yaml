about: Measures the cost of a page fault that is sampled with various fields.

matrix:
  fields:
    ip: { sample: [ip] }
    ids: { sample: [identifier, ip, tid, time, cpu, period] }
    read: { sample: [read], read: [time_enabled, time_running] }
    callchain: { sample: [callchain] }
    registers: { sample: [regs_user], sample_regs_user: [pc, sp, fp, ax, val0, val1, arg2] }
    stack: { sample: [stack_user], sample_stack_user: 4096 }
    page_sizes: { sample: [addr, phys_addr, data_page_size, code_page_size] }
since: "5.11"

# The ring is overwritten, so that no reader runs meanwhile.
events:
  faults: { <<: $fields, event: minor-faults:u, period: 1, ring: { pages: 16, overwrite: true } }

workload:
  - migrate: 0
  - map: { name: page, size: 1 page }
  - timed:
      name: all
      steps: [repeat: { times: 5000, steps: [store: page, advise: { region: page, advice: dontneed }] }]

expect:
  - { counter: faults, is: { value: 5000 } }

measure:
  sampled_fault: { of: all.cpu_time / 5000, tolerance: 25% }
