about: A unit of IBS serves one event at a time, so a group can have software events beside one of its events, but not a second one.
requires: [hardware, ibs, "linux:6.5"]

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  leader: &sampled { event: "${unit}//", period: 200_000, start: disabled }
  faults: { event: minor-faults, group: leader }
  second: { <<: *sampled, group: leader, fails: EINVAL }
  software_leader: { event: minor-faults, start: disabled }
  first_sibling: { event: "${unit}//", period: 200_000, group: software_leader }
  second_sibling: { event: "${unit}//", period: 200_000, group: software_leader, fails: EINVAL }
