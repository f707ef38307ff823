title: A window cannot be bound to a zero-based region
level: should
refs:
  - iWARP verbs 7.6.1: A window cannot be bound to a region whose addresses start at zero.
  - ibv_reg_mr(3) DESCRIPTION: With IBV_ACCESS_ZERO_BASED, a region is addressed by offsets from its start.
area: mw_type$type
matrix:
  type: [1, 2]

server:
  arena: {memory: 64}
  win:   {mw: $type}

steps:
  - server.create: {pool: {mr: arena, access: [local_write, mw_bind, zero_based]}}
    either:
      any_errno:
      SUCCESS:
        - server.bind: {mw: win, over: pool, access: [remote_write]}
          expect: [any_errno, any_error, WR_FLUSH_ERR]
