title: A QP of any type that has an SRQ gives LAST_WQE_REACHED when it enters ERR
refs:
  - IBTA o11-5.2.5: A QP that has an SRQ raises this event when it is in ERR and has no receive left.
  - ibv_create_qp(3) NOTES: Creation fails for a QP with an SRQ that is neither RC nor UD.
only: ib

server:
  shared: {srq: 4}

variants:
  ud:
    - server.create:      {member: {qp: UD, srq: shared}}
    - server.modify_qp:   &ready {qp: member, state: INIT}
    - server.modify_qp:   &failed {qp: member, state: ERR}
    - server.async_event: &last {event: QP_LAST_WQE_REACHED, of: member}
  uc:
    - server.create: {member: {qp: UC, srq: shared}}
      either:
        any_errno:
        SUCCESS:
          - server.modify_qp:   *ready
          - server.modify_qp:   *failed
          - server.async_event: *last
