about: The trailer holds exactly the id fields that are sampled, in every combination.

matrix:
  tid: { with: { sample: [tid], is: { sample_id: { pid: main, tid: main } }, size: 8 }, without: { sample: [], is: {}, size: 0 } }
  time: { with: { sample: [time], is: { time: start..end }, size: 8 }, without: { sample: [], is: {}, size: 0 } }
  cpu: { with: { sample: [cpu], is: { cpu: 1 }, size: 8 }, without: { sample: [], is: {}, size: 0 } }

setup:
  - migrate: 1

definitions:
  - &side { event: dummy:u, track: [comm], sample_id_all: true, clockid: monotonic, ring: 1 }

events:
  bare: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample] }
  i: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, id] }
  s: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, stream_id] }
  r: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, identifier] }
  i_s: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, id, stream_id] }
  i_r: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, id, identifier] }
  s_r: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, stream_id, identifier] }
  i_s_r: { <<: *side, sample: [$tid.sample, $time.sample, $cpu.sample, id, stream_id, identifier] }

workload:
  - rename: later

expect:
  - { records: COMM, count: 8, all: { <<: [$tid.is, $time.is, $cpu.is], comm: later } }
  - { records: bare, is: { length: 24 + $tid.size + $time.size + $cpu.size } }
  - { records: i, is: { id: i } }
  - { records: s, is: { stream_id: s } }
  - { records: r, is: { identifier: r } }
  - { records: i_s, is: { id: i_s, stream_id: i_s } }
  - { records: i_r, is: { id: i_r, identifier: i_r } }
  - { records: s_r, is: { stream_id: s_r, identifier: s_r } }
  - { records: i_s_r, is: { id: i_s_r, stream_id: i_s_r, identifier: i_s_r } }
