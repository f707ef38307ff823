title: A QP that has served 260 requests still checks its own rights, windows and local keys
refs:
  - ibv_modify_qp(3) DESCRIPTION: qp_access_flags is the mask of the remote operations that are enabled.
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.10.6.2: An access through a window needs a valid binding, the QP that bound it, and the window's own
      rights and bounds.
  - rdma-unit-test unit/rc_test.cc, ReadInvalidLkey: On RoCE hardware, a bad local key gives LOC_PROT_ERR.
only: ib
matrix:
  op:
    write:     {verb: write,     other: read}
    read:      {verb: read,      other: write}
    fetch_add: {verb: fetch_add, other: write, right: remote_atomic}
  rule:
    qp_right:     {remotely: true, allowed: [remote_$op.other], bound: false, in: pool, local: buf,
                   fails: [REM_ACCESS_ERR, REM_INV_REQ_ERR]}
    window_right: {remotely: true, bound: true, in: win, local: buf, fails: refused, object: {mw: 2}, bind: mw_bind}
    local_right:  {remotely: false, bound: false, in: pool, local: readonly, fails: LOC_PROT_ERR}
exclude:
  - {op: write, rule: local_right}

server:
  qp:       {access: $rule.allowed}
  pool:     {mr: 64, access: [local_write, remote_read, remote_write, $op.right, $rule.bind]}
  win:      $rule.object
client:
  buf:      {mr: 64, access: [local_write]}
  readonly: {mr: buf}

steps:
  - {server.bind: {mw: win, over: pool, access: [remote_$op.other]}, only: $rule.bound}
  - client.$op.other: {local: buf(0..8), remote: "${rule.in}(0..8)", repeat: 260}
  - client.$op.verb:  {local: "${rule.local}(8..16)", remote: "${rule.in}(8..16)"}
    expect: $rule.fails
  - check: {buf(8..16): untouched}
  - {check: {pool(8..16): untouched}, only: $rule.remotely}
