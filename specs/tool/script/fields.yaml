about: Each field of perf script shows the sample's own value, alone and together with the others.
use: shared.yaml
since: "5.11"

matrix:
  form:
    file: { options: "" }
    pipe: { options: -o - }

# The two masks of registers differ, and each has gaps.
recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -e minor-faults/name=every_third,period=3/u -c 1 -d -P -W
  --sample-cpu --data-page-size --code-page-size --intr-regs=<val1>,<arg0>,<val3>,<val8> --user-regs=<val0>,<val2>,<val9> ${form.options}
  -- <workload>
readers:
  only_comm: perf script -i <input> -F comm
  only_pid: perf script -i <input> -F pid
  only_tid: perf script -i <input> -F tid
  only_cpu: perf script -i <input> -F cpu
  only_time: perf script -i <input> -F time
  only_period: perf script -i <input> -F period
  only_event: perf script -i <input> -F event
  only_addr: perf script -i <input> -F addr
  only_ip: perf script -i <input> -F ip
  only_data_src: perf script -i <input> -F data_src
  only_weight: perf script -i <input> -F weight
  only_iregs: perf script -i <input> -F iregs
  only_uregs: perf script -i <input> -F uregs
  only_data_page_size: perf script -i <input> -F data_page_size
  only_code_page_size: perf script -i <input> -F code_page_size
  ids: perf script -i <input> -F pid,tid
  nanoseconds: perf script -i <input> -F time --ns
  symbols: perf script -i <input> -F ip,sym
  offsets: perf script -i <input> -F ip,sym,symoff
  files: perf script -i <input> -F ip,dso
  data: perf script -i <input> -F event,addr,sym,symoff,dso
  usual: perf script -i <input>
  all: >-
    perf script -i <input> --ns --fields
    comm,pid,tid,cpu,misc,time,period,event,addr,data_src,weight,ip,sym,symoff,dso,data_page_size,code_page_size
  registers: perf script -i <input> -F event,addr,uregs,iregs
  # The order of the list does not matter.
  reversed: perf script -i <input> -F dso,sym,ip,addr,event,time,tid,comm

workload:
  - map: { name: heap, size: 8 pages }
  - map: { <<: $code, name: text, file: lib, offset: 2 pages, symbols: { in_lib: store } }
  # On one CPU, one of the next three faults is certainly a third.
  - migrate: 0
  - rename: fifteen_letters
  - touch: { region: heap, size: 3 pages, regs: { val0: 1, val1: 2, val2: 3, val3: 4, val8: 5, val9: 0xfedcba9876543210 } }
  - thread: { name: worker, steps: [rename: two words, store: { region: heap+12295, in: text, regs: { val2: 8 } }] }
  - wait: worker
  - fork: { name: child, steps: [touch: heap+4 pages] }

expect:
  - { printed: only_comm, agrees: true }
  - { printed: only_pid, agrees: true }
  - { printed: only_tid, agrees: true }
  - { printed: only_cpu, agrees: true }
  - { printed: only_time, agrees: true }
  - { printed: only_period, agrees: true }
  - { printed: only_event, agrees: true }
  - { printed: only_addr, agrees: true }
  - { printed: only_ip, agrees: true }
  - { printed: only_data_src, agrees: true }
  - { printed: only_weight, agrees: true }
  - { printed: only_iregs, agrees: true }
  - { printed: only_uregs, agrees: true }
  - { printed: only_data_page_size, agrees: true }
  - { printed: only_code_page_size, agrees: true }
  - { printed: ids, agrees: true }
  - { printed: nanoseconds, agrees: true }
  - { printed: symbols, agrees: true }
  - { printed: offsets, agrees: true }
  - { printed: files, agrees: true }
  - { printed: data, agrees: true }
  - { printed: usual, agrees: true }
  - { printed: all, agrees: true }
  - { printed: registers, agrees: true }
  - { printed: reversed, agrees: true }
  - { printed: only_time, all: { time_step: 1us } }
  - { printed: nanoseconds, all: { time_step: 1 } }
  - printed: { by: all, event: faults, addr: heap }
    all: { misc: U, period: 1, code_page_size: 1 page }
    sequence:
      - { task: main, comm: fifteen_letters, symbol: touch, dso: workload, times: 3 }
      - { task: worker, comm: two words, symbol: in_lib, dso: lib, addr: heap+12295 }
      - { task: child, comm: fifteen_letters, symbol: touch, dso: workload, times: 4 }
  - printed: { by: all, event: every_third, addr: heap }
    all: { data_page_size: 1 page }
  - printed: { by: registers, event: faults, addr: heap }
    first:
      regs_user: { abi: 2, val0: 1, val2: 3, val9: 0xfedcba9876543210 }
      regs_intr: { abi: 2, val1: 2, arg0: heap+0, val3: 4, val8: 5 }
  - printed: usual
    all: { cpu: present, time: present, period: present, addr: absent, symbol_offset: present }
