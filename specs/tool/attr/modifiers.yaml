about: A modifier sets its bits on its own event, and a group's modifier adds to those of each member.
requires: [kernel_events]

definitions:
  - &all { exclude_user: false, exclude_kernel: false, exclude_hv: false }
  - &u { exclude_user: false, exclude_kernel: true, exclude_hv: true }
  - &k { exclude_user: true, exclude_kernel: false, exclude_hv: true }
  - &h { exclude_user: true, exclude_kernel: true, exclude_hv: false }
  - &uk { exclude_user: false, exclude_kernel: false, exclude_hv: true }
  - &kh { exclude_user: true, exclude_kernel: false, exclude_hv: false }
  - &guest { exclude_host: true, exclude_guest: false }
  - &host { exclude_host: false, exclude_guest: true }
  - &both { exclude_host: false, exclude_guest: false }

matrix:
  modifiers:
    levels:
      events: faults:u,faults,faults:k,faults:h,faults:ku,faults:kh,faults:ukh,faults//k
      opens: [*u, *all, *k, *h, *uk, *kh, *all, *k]
    guests:
      events: faults:G,faults:H,faults:GH,faults:uG,faults:Gu,faults:kH
      opens: [<<: [*guest, *all], <<: [*host, *all], *both, <<: [*guest, *u], <<: [*guest, *u], <<: [*host, *k]]
    flags:
      events: faults:I,faults:D,faults:e,faults:uDI,faults
      opens:
        - { <<: *all, exclude_idle: true, pinned: false, exclusive: false }
        - { <<: *all, exclude_idle: false, pinned: true, exclusive: false }
        - { <<: *all, exclude_idle: false, pinned: false, exclusive: true }
        - { <<: *u, exclude_idle: true, pinned: true, exclusive: false }
        - { <<: *all, exclude_idle: false, pinned: false, exclusive: false }
    precise:
      events: faults:p,faults:pp,faults:ppp,faults:pup,faults:u,{faults:p,cs}:pp
      opens:
        [precise_ip: 1, precise_ip: 2, precise_ip: 3, { <<: *u, precise_ip: 2 },
         precise_ip: 0, precise_ip: 3, precise_ip: 2]
    group_levels:
      events: "{faults:k,cs}:u,faults,{faults:u,cs:h}:k,{faults:k,cs:u}"
      opens: [*uk, *u, *all, *uk, *kh, *k, *u]
    group_guests:
      events: "{faults:G,cs}:H,{faults:G,cs:H}:u"
      opens: [*both, *host, <<: [*guest, *u], <<: [*host, *u]]
    group_flags:
      events: "{faults,cs}:D,{faults,cs}:e,{faults,cs}:I,{faults,cs:I}:u"
      opens:
        - { pinned: true, exclusive: false, leader: absent }
        - { pinned: false, leader: present }
        - { exclusive: true, pinned: false, leader: absent }
        - { exclusive: false, leader: present }
        - { exclude_idle: true, leader: absent }
        - { exclude_idle: true, leader: present }
        - { exclude_idle: false, leader: absent }
        - { exclude_idle: true, leader: present }

recorder: perf stat -x, -e ${modifiers.events} -- <workload>

workload: [yield: {}]

expect:
  - opens: { used: true }
    sequence: $modifiers.opens
