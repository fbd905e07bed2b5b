about: A sibling must name a group leader, must have the leader's clock and inherit setting, and may not be pinned or exclusive.

events:
  leader: { event: dummy:u, read: [group], pinned: true, exclusive: true }
  sibling: { event: dummy:u, group: leader }
  nested: { event: dummy:u, group: sibling, fails: EINVAL }
  pinned: { event: dummy:u, group: leader, pinned: true, fails: EINVAL }
  exclusive: { event: dummy:u, group: leader, exclusive: true, fails: EINVAL }
  inherited: { event: dummy:u, group: leader, inherit: true, fails: EINVAL }
  own_clock: { event: dummy:u, group: leader, clockid: monotonic, fails: EINVAL }

  other_leader: { event: dummy:u, read: [group], inherit: true, clockid: monotonic }
  alike: { event: dummy:u, group: other_leader, inherit: true, clockid: monotonic }
  not_inherited: { event: dummy:u, group: other_leader, clockid: monotonic, fails: EINVAL }
  default_clock: { event: dummy:u, group: other_leader, inherit: true, fails: EINVAL }
  other_clock: { event: dummy:u, group: other_leader, inherit: true, clockid: monotonic_raw, fails: EINVAL }

expect:
  - counter: leader
    is: { nr: 2 }
  - counter: other_leader
    is: { nr: 2 }
