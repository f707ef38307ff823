title: An SRQ's limit gives one event each time that it is armed, and is then disarmed
refs:
  - ibv_modify_srq(3) NOTES: Setting the limit arms an event for when the number of receives drops below it.
  - ibv_query_srq(3) NOTES: A limit of 0 means that the event is not armed, or no longer.
only: ib
matrix:
  type: [RC, UD]
qp: {type: $type}

server:
  shared: {srq: 4}
  qp:     {srq: shared}
  inbox:  {mr: 64, access: [local_write]}

steps:
  - loop:
      times: 10
      steps:
        - server.post_recv:   {srq: shared, local: inbox, repeat: 2, as: messages}
        - server.modify_srq:  {srq: shared, srq_limit: 2}
        - client.send:        {repeat: 2}
        - server.poll:        messages
        - server.async_event: &reached {event: SRQ_LIMIT_REACHED, of: shared}
        - server.query_srq:   shared
          attr: {srq_limit: 0}
  - server.async_event: *reached
    expect: silence
