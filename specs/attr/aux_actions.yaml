about: A software event can neither pause nor resume an AUX trace, nor start paused.
since: "6.13"

# The actions are the low bits of byte 116: start paused, pause and resume.
events:
  leader: dummy:u
  start_paused: { event: dummy:u, bytes: { 116: [1] }, fails: EOPNOTSUPP }
  pause_alone: { event: dummy:u, bytes: { 116: [2] }, fails: EINVAL }
  pause: { event: dummy:u, group: leader, bytes: { 116: [2] }, fails: EINVAL }
  resume: { event: dummy:u, group: leader, bytes: { 116: [4] }, fails: EINVAL }
  both: { event: dummy:u, group: leader, bytes: { 116: [6] }, fails: EINVAL }
