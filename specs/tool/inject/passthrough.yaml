about: Every sample and sideband record comes out of perf inject as it went in, from and to a file or a pipe.
use: shared.yaml
matrix:
  input: { file: { option: "" }, pipe: { option: "-o -" }, compressed: { option: -z } }

recorder: >-
  perf record --no-bpf-event -e {minor-faults/name=faults,period=1/u,page-faults/name=again,period=1/u}
  -g -d -W --sample-cpu --user-regs=<val0>,<val2> --switch-events ${input.option} -p <main>
readers:
  to_file: perf inject -i <input> -o plain.data
  to_pipe: sh -c '<perf> inject -i <input> > plain.pipe'
  ids_to_file: perf inject -b -i <input> -o ids.data
  ids_to_pipe: sh -c '<perf> inject -b -i <input> > ids.pipe'
  all_to_file: perf inject --buildid-all -i <input> -o all.data
  all_to_pipe: sh -c '<perf> inject --buildid-all -i <input> -o - > all.pipe'
  file: perf script -i plain.data -G --ns -F comm,pid,tid,cpu,time,event,period,ip,sym,dso,addr,weight,uregs
  pipe: perf script -i ids.pipe -G --ns -F comm,pid,tid,cpu,time,event,period,ip,sym,dso,addr,weight,uregs
  top: perf report -i ids.data -n -g none --no-children
  texts: >-
    sh -c 'for file in perf.data plain.* ids.* all.*; do <perf> script -i $file --ns -F +pid,+addr,+data_src,+uregs
    --show-task-events --show-mmap-events --show-switch-events > text || exit; cksum << text; done'
  rounds: >-
    sh -c 'for file in perf.data plain.*; do <perf> script -i $file -F tid --show-round-events | grep -c ROUND; done'

setup: $files
workload: $faults

expect:
  - samples: faults
    count: 15
  - printed: file
    agrees: true
  - printed: pipe
    agrees: true
  - printed: top
    agrees: true
  - printed: texts
    count: 7
    same: line
  - printed: rounds
    count: 3
    same: line
  - printed: { by: [to_file, ids_to_file, all_to_file] }
    count: 0
