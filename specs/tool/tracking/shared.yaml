shared:
  lines: perf script -F comm,pid,tid,time,event,addr,ip,sym,symoff,dso --ns
  top: perf report -n --sort comm,pid,dso,symbol
  # One page of code in a file. Each page of `heap` is touched once, so a sample's address tells which step took it.
  code: { size: 1 page, offset: 1 page, code: true, populate: true }
