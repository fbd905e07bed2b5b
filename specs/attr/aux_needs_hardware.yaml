about: A software event can neither write to an AUX area nor sample one.

events:
  leader: dummy:u
  output: { event: minor-faults:u, aux_output: true, ring: none, fails: EOPNOTSUPP }
  sample_alone: { event: minor-faults:u, period: 1, sample: [aux], aux_sample_size: 64, fails: EINVAL }
  sample_in_group: { event: minor-faults:u, group: leader, period: 1, sample: [aux], aux_sample_size: 64, fails: EINVAL }
