about: -I and --user-regs each sample the registers that they name, in every event but the dummy.
requires: [x86_64]

recorder: >-
  perf record --no-bpf-event -c 1 -d --intr-regs=bx,R15,di --user-regs=r8,cx,ip,r12
  -e minor-faults/name=faults/u,dummy/name=idle/u -- <workload>
readers:
  lines: perf script -F event,addr,ip,sym,iregs,uregs

workload:
  - map: { name: heap, size: 8K }
  - touch: { region: heap, regs: { bx: 11, cx: 12, r8: 18, r12: 22, r15: 0x1122334455667788 } }

expect:
  - attr: faults
    is: { sample_regs_intr: 0x800022, sample_regs_user: 0x110104 }
  - attr: idle
    is:
      sample_regs_intr: 0
      sample_regs_user: 0
      sample: { each: { not: [regs_intr, regs_user] } }
  - samples: { addr: heap }
    count: 2
    all: &values
      regs_intr: { bx: 11, r15: 0x1122334455667788, di: addr }
      regs_user: { cx: 12, r8: 18, r12: 22, ip: touch }
