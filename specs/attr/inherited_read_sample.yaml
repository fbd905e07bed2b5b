about: An inherited event may sample its counter only if it also samples the thread id.
since: "6.12"

events:
  with_tid: { event: dummy:u, inherit: true, period: 1, sample: [read, tid] }
  without_tid: { event: dummy:u, inherit: true, period: 1, sample: [read, ip], fails: EINVAL }
  not_inherited: { event: dummy:u, period: 1, sample: [read] }
