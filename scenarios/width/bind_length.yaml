title: A bind whose length fits its region only in its low bits fails
refs:
  - iWARP verbs 7.10.6.1: A bind checks the PDs and the region's bind right, rights and bounds, and completes in error
      if one fails.
  - rdma-unit-test internal/introspection_mlx5.h: mlx5 does not check a window's range at the bind.
# A device may put the check off until the window is used.
level: should
matrix:
  type: [1, 2]
  length: {bit24: 0x1000040, bit32: 0x100000040, bit63: 0x8000000000000040, wraps: 0xffffffffffffffff}

server:
  pool: {mr: 64, access: [local_write, mw_bind]}
  good: {mw: $type}
  win:  {mw: $type}

steps:
  - server.bind: {mw: good, over: pool, access: [remote_read]}
  - server.bind: {mw: win, over: pool, over_length: $length, access: [remote_read]}
    expect: [any_errno, any_error, WR_FLUSH_ERR]
