title: A region maps no more pages than it was allocated for
level: should
refs:
  - Linux core/verbs.c, ib_map_mr_sg: Of a list that is longer than the region's max_num_sg, only that many entries are
      mapped.

server:
  pages: {memory: 256K}
  frmr:  {fast_mr: 16}
  small: {fast_mr: 1}

steps:
  - server.fast_reg: {mr: frmr, over: [pages(60K..64K), pages(128K..132K)], access: [local_write]}
  - server.fast_reg: {mr: small, over: [pages(60K..64K), pages(128K..132K)], access: [local_write]}
    expect: any_errno
