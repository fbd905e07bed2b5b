about: Each option that asks for a sample field adds that field to every event, and no other field.
use: shared.yaml
since: "5.11"

# Options that are easily confused are in different cases.
matrix:
  options:
    data:
      flags: -d --data-page-size --sample-cpu --running-time
      sample: [ip, tid, time, addr, id, cpu, data_src, data_page_size]
      attr: { read: { starts_with: [total_time_enabled, total_time_running, id] } }
      fields: tid,cpu,time,addr,data_page_size
      values: { addr: own, cpu: present }
    code:
      flags: --code-page-size --sample-identifier --transaction -P -k CLOCK_MONOTONIC_RAW
      sample: [ip, tid, time, period, identifier, transaction, code_page_size]
      attr: { use_clockid: true, clockid: 4, read: { starts_with: [id] } }
      fields: tid,time,code_page_size
      values: { code_page_size: 1 page, transaction: 0 }
    raw:
      flags: -R --no-timestamp -W -k boottime
      sample: { starts_with: [ip, tid, time, id, cpu, raw] }
      attr: { use_clockid: true, clockid: 7, sample_type: [0x44c7, 0x10004c7] }
      fields: tid,cpu,time
      values: { weight: 0, cpu: present }

recorder: >-
  perf record --no-bpf-event -c 1 ${options.flags} -e minor-faults/name=first/u,faults/name=second,period=1/u
  -- <workload>
readers:
  lines: perf script -F event,ip,sym,${options.fields}
  top: perf report -n --sort symbol

workload: $family

expect:
  - attr: {}
    count: 2
    all: { <<: $options.attr, sample: $options.sample }
  - opens: { used: true }
    all: { <<: $options.attr, sample: $options.sample }
  - samples: { ip: touch, task: main }
    each: event
    groups: 2
    count: 6
    all: $options.values
  - printed: lines
    agrees: true
  - printed: { by: top, symbol: touch }
    sequence: [{ event: first, samples: 36 }, { event: second, samples: 36 }]
