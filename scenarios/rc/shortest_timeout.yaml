title: The shortest timeout still ends a request that gets no answer
refs:
  - rdma_set_option(3) DESCRIPTION: The ACK timeout is 4.096 microseconds times two to the given power.
  - rdma_connect(3) CONNECTION PROPERTIES: A send, RDMA or atomic operation that times out is retried, at most
      retry_count times.
  - rdma-unit-test unit/rc_test.cc, RemoteRcQpStateTests: A request to a QP that is not listening gives RETRY_EXC_ERR,
      or on some devices REM_OP_ERR or FATAL_ERR.
only: ib

client:
  qp: {timeout: 1, retry_cnt: 1}

steps:
  - server.modify_qp: {state: RESET}
  - client.send:
    expect: [RETRY_EXC_ERR, REM_OP_ERR, FATAL_ERR]
