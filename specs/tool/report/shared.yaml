shared:
  inputs: { file: { option: "" }, pipe: { option: "-o -" } }
  # Two files with the same layout, and with one symbol of the same name.
  files:
    - map: { name: heap, size: 256 pages }
    - map:
        name: one
        file: libone
        offset: 1 page
        size: 1 page
        code: true
        populate: true
        symbols: { common: touch, only_one: load }
    - map:
        name: two
        file: libtwo
        offset: 1 page
        size: 1 page
        code: true
        populate: true
        symbols: { common: touch, only_two: load }
  # After `files`, these steps take 100 faults, one task after another:
  #
  #                   libone                        libtwo            workload
  #   task    comm    common  only_one  no symbol   common  only_two  touch     all
  #   main    main    13      2                                       20        35
  #   first   worker  7                             11                          18
  #   second  worker  10                4                   6                   20
  #   child   other                                 27                          27
  hundred:
    - touch: { region: heap, size: 13 pages, in: one }
    - load: { region: heap+16 pages, times: 2, stride: 1 page, in: one }
    - touch: { region: heap+32 pages, size: 20 pages }
    - mark: after_main
    - thread:
        name: first
        steps:
          - rename: worker
          - touch: { region: heap+64 pages, size: 7 pages, in: one }
          - touch: { region: heap+80 pages, size: 11 pages, in: two }
    - wait: first
    - mark: after_first
    - thread:
        name: second
        steps:
          - rename: worker
          - touch: { region: heap+96 pages, size: 10 pages, in: one }
          - store: { region: heap+112 pages, times: 4, stride: 1 page, in: one }
          - load: { region: heap+128 pages, times: 6, stride: 1 page, in: two }
    - wait: second
    - mark: after_second
    - fork:
        name: child
        steps:
          - rename: other
          - map: { name: again, file: libtwo, offset: 1 page, size: 1 page, code: true, populate: true }
          - touch: { region: heap+160 pages, size: 27 pages, in: again }
    - wait: child
  # These steps take 50 faults. A depth of 10 passes through frame1 and frame2 twice.
  #
  #   depth   0  2   3   4   10
  #   touch      15  11  3   6
  #   load    5  10
  chains:
    - map: { name: heap, size: 256 pages }
    - touch: { region: heap, size: 3 pages, depth: 4 }
    - touch: { region: heap+16 pages, size: 7 pages, depth: 2 }
    - load: { region: heap+32 pages, times: 5, stride: 1 page }
    - thread:
        name: helper
        steps:
          - touch: { region: heap+64 pages, size: 11 pages, depth: 3 }
          - touch: { region: heap+80 pages, size: 8 pages, depth: 2 }
          - touch: { region: heap+96 pages, size: 6 pages, depth: 10 }
          - load: { region: heap+112 pages, times: 10, stride: 1 page, depth: 2 }
    - wait: helper
