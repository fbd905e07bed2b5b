about: An event that cannot be parsed is refused, and nothing is counted in its place.

matrix:
  event:
    unknown_name: { text: minor-fault }
    unknown_modifier: { text: "faults:uz" }
    repeated_modifier: { text: "faults:uu" }
    too_precise: { text: "faults:upppp" }
    too_precise_in_group: { text: "{faults:pp,cs}:upp" }
    unknown_term: { text: faults/colour=1/u }
    text_for_number: { text: faults/period=often/u }
    time_out_of_range: { text: faults/time=2/u }
    repeated_access: { text: "mem:0x1000:ww:u" }

recorder: { run: "perf stat -x, -e cs:u -e ${event.text} true", ends: 129 }

expect:
  - messages: recorder
    any: { line: "*list of valid events*" }
  - opens: { used: true }
    count: 0
