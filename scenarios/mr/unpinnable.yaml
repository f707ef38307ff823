title: Pages that the process cannot reach as the rights ask are not registered
level: should
refs:
  - Linux core/umem.c, ib_umem_get: Registration pins every page, for writing if a right lets the device write.
matrix:
  pages:
    unmapped:  {change: unmap,   access: [remote_read]}
    read_only: {change: protect, access: [local_write]}

server:
  arena: {memory: 192K}

steps:
  - server.$pages.change: arena(64K..128K)
  - server.create:        {below: {mr: arena(0..64K), access: $pages.access}}
  - server.create:        {across: {mr: arena(0..64K+1), access: $pages.access}}
    expect: any_errno
