about: The names, groups and attrs of the events survive perf inject, and perf evlist and the header show them.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -e {minor-faults/name=faults,period=1/u,page-faults/name=again,period=5/u}
  -e major-faults/name=rare,freq=99/u -d -k monotonic -p <main>
inject: perf inject -b -i <input> -o perf.data
readers:
  names: perf evlist
  groups: perf evlist -g
  rates: perf evlist -F
  attrs: perf evlist -v
  header: sh -c '<perf> report --header-only | grep "^# \(group\|clockid\|os release\|time of\)"'
  tables: perf report -n --show-total-period -s comm
  halves: perf report -n --no-group -s comm --time 0%-100%
  # This makes a file seem to come from another kernel, and prints what each copy of it says about the machine.
  machine:
    - sh
    - -ec
    - |
      cp perf.data foreign.data
      for at in $(grep -aboF "$(uname -r)" perf.data | cut -d : -f 1); do
        printf X | dd of=foreign.data bs=1 seek=$at conv=notrunc status=none
      done
      <perf> inject -i foreign.data -o plain.data
      <perf> inject -b -i foreign.data -o ids.data
      for file in foreign.data plain.data ids.data; do
        <perf> report --header-only -I -i $file > header
        grep '^# os release' header
        grep '^# \(hostname\|perf version\|arch\|nrcpus\|cpu\|total memory\|node\|sibling\|reference\)' header | cksum
      done

setup: $files
workload: $faults

expect:
  - attr: { event: [faults, again, rare] }
    sequence:
      - { event: faults, config: 5, sample_period: 1, freq: false }
      - { event: again, config: 2, sample_period: 5, leader: faults }
      - { event: rare, config: 6, sample_freq: 99, freq: true }
    all: { exclude_kernel: true, use_clockid: true, sample: { contains: addr } }
  - samples: faults
    sequence:
      - { task: main, addr: heap, dso: hit, symbol: first, times: 3 }
      - { task: helper, addr: heap, comm: helper, times: 5 }
      - { task: child, addr: heap, dso: late, symbol: third, times: 7 }
  - printed: { by: names, line: { not: ["dummy*", "#*"] } }
    sequence: [line: faults, line: again, line: rare]
  - printed: { by: groups, line: { not: ["dummy*", "#*"] } }
    sequence: [line: "{faults,again}", line: rare]
  - printed: { by: rates, line: { not: ["dummy*", "#*"] } }
    sequence: [line: "faults: sample_period=1", line: "again: sample_period=5", line: "rare: sample_freq=99"]
  - printed: { by: attrs, line: "again:*" }
    is: { line: "*config: 0x2*sample_freq }: 5, sample_type: IP|TID|TIME|ADDR|*exclude_kernel: 1,*clockid: 1*" }
  - printed: header
    any: { line: "# group: {faults,again}" }
  - printed: { by: header, line: "# clockid: monotonic (1)" }
    count: 1
  # The header still describes the machine that recorded, and not the one that ran perf inject.
  - { printed: { by: machine, line: "# os release : X*" }, count: 3, same: line }
  - { printed: { by: machine, line: { not: "#*" } }, count: 3, same: line }
  - printed: { by: [tables, halves], event: faults }
    each: by
    groups: 2
    sequence: [{ comm: child, samples: 7 }, { comm: helper, samples: 5 }, { comm: main, samples: 3 }]
