shared:
  inputs: { file: { option: "" }, pipe: { option: "-o -" } }
  # Two files with the same layout, and with one symbol of the same name.
  files:
    - map: { name: heap, size: 1M }
    - map:
        name: one
        file: libone
        offset: 4K
        size: 4K
        code: true
        populate: true
        symbols: { common: touch, only_one: load }
    - map:
        name: two
        file: libtwo
        offset: 4K
        size: 4K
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
    - touch: { region: heap, size: 52K, in: one }
    - load: { region: heap+64K, times: 2, stride: 4K, in: one }
    - touch: { region: heap+128K, size: 80K }
    - mark: after_main
    - thread:
        name: first
        steps:
          - rename: worker
          - touch: { region: heap+256K, size: 28K, in: one }
          - touch: { region: heap+320K, size: 44K, in: two }
    - wait: first
    - mark: after_first
    - thread:
        name: second
        steps:
          - rename: worker
          - touch: { region: heap+384K, size: 40K, in: one }
          - store: { region: heap+448K, times: 4, stride: 4K, in: one }
          - load: { region: heap+512K, times: 6, stride: 4K, in: two }
    - wait: second
    - mark: after_second
    - fork:
        name: child
        steps:
          - rename: other
          - map: { name: again, file: libtwo, offset: 4K, size: 4K, code: true, populate: true }
          - touch: { region: heap+640K, size: 108K, in: again }
    - wait: child
  # These steps take 50 faults. A depth of 10 passes through frame1 and frame2 twice.
  #
  #   depth   0  2   3   4   10
  #   touch      15  11  3   6
  #   load    5  10
  chains:
    - map: { name: heap, size: 1M }
    - touch: { region: heap, size: 12K, depth: 4 }
    - touch: { region: heap+64K, size: 28K, depth: 2 }
    - load: { region: heap+128K, times: 5, stride: 4K }
    - thread:
        name: helper
        steps:
          - touch: { region: heap+256K, size: 44K, depth: 3 }
          - touch: { region: heap+320K, size: 32K, depth: 2 }
          - touch: { region: heap+384K, size: 24K, depth: 10 }
          - load: { region: heap+448K, times: 10, stride: 4K, depth: 2 }
    - wait: helper
