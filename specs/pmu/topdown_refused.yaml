about: A topdown metric must be in a group led by `slots`, and neither of the two may be a sampling event.
since: "5.10"

events:
  slots: { event: "slots:u", start: disabled }
  sampled_slots: { event: "slots:u", period: 1_000_003, start: disabled }
  cycles: { event: "cycles:u", start: disabled }
  no_leader: { event: "topdown-retiring:u", fails: EINVAL }
  wrong_leader: { event: "topdown-retiring:u", group: cycles, fails: EINVAL }
  sampling: { event: "topdown-retiring:u", group: slots, period: 1_000_003, fails: EINVAL }
  sampling_leader: { event: "topdown-retiring:u", group: sampled_slots, fails: EINVAL }

snapshot: none
