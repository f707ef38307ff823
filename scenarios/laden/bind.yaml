title: A bind gives no more than its region holds or allows, with every other feature
# A device may put a check off until the window is used.
level: should
refs:
  - iWARP verbs 7.10.6.1: A bind checks the PDs and the region's bind right, rights and bounds, and completes in error
      if one fails.
  - rdma-unit-test internal/introspection_mlx5.h: mlx5 does not check a window's range at the bind.
only: ib
matrix:
  fault:
    no_bind_right: {mr: plain,    over: plain,         beside: pool,     right: remote_read}
    write:         {mr: readonly, over: readonly,      beside: readonly, right: remote_write}
    atomic:        {mr: readonly, over: readonly,      beside: readonly, right: remote_atomic}
    other_pd:      {mr: foreign,  over: foreign,       beside: pool,     right: remote_read}
    before:        {mr: pool,     over: whole(63..72), beside: pool,     right: remote_read}
    after:         {mr: pool,     over: whole(64..129), beside: pool,    right: remote_read}
    4G_below:      {mr: pool,     over: below,         beside: pool,     right: remote_read}
    4G_above:      {mr: pool,     over: above,         beside: pool,     right: remote_read}
  type: [1, 2]
  service: {rc: {type: RC, fence: true}, uc: {type: UC}}
qp: {type: $service.type}

server:
  far:      {pd: new}
  arena:    {memory: 256}
  pool:     {mr: arena(64..128), access: [local_write, mw_bind], iova: 0x500000040}
  whole:    {mr: arena, iova: 0x500000000}
  below:    {mr: arena(64..128), iova: 0x400000040}
  above:    {mr: arena(64..128), iova: 0x600000040}
  plain:    {mr: arena(64..128), access: [local_write]}
  readonly: {mr: arena(64..128), access: [mw_bind]}
  foreign:  {mr: arena(64..128), access: [local_write, mw_bind], pd: far}
  one:      {mw: $type}
  two:      {mw: $type}
  three:    {mw: $type}
  win:      {mw: $type}

steps:
  - loop:
      each: {neighbour: [one, two, three]}
      steps:
        - server.bind: {mw: $neighbour, over: $fault.beside, access: [remote_read]}
  - server.bind: {mw: win, over: $fault.over, mr: $fault.mr, access: [$fault.right], fence: $service.fence,
                  signaled: false}
    expect: [any_errno, any_error, WR_FLUSH_ERR]
