about: The lost count comes last in a read, whichever other members it has.
since: "6.0"

matrix:
  group: { single: { read: [], lost: lost, value: value }, group: { read: [group], lost: values.0.lost, value: values.0.value } }

definitions: [&counter { event: minor-faults:u }]

events:
  enabled: { <<: *counter, read: [$group.read, time_enabled, lost] }
  running: { <<: *counter, read: [$group.read, time_running, lost] }
  id: { <<: *counter, read: [$group.read, id, lost] }
  times: { <<: *counter, read: [$group.read, time_enabled, time_running, lost] }
  enabled_id: { <<: *counter, read: [$group.read, time_enabled, id, lost] }
  running_id: { <<: *counter, read: [$group.read, time_running, id, lost] }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - counter: {}
    count: 6
    all: { $group.value: 3, $group.lost: 0 }
