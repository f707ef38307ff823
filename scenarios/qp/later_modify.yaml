title: ibv_modify_qp keeps the attributes that its mask leaves out
refs:
  - ibv_modify_qp(3) DESCRIPTION: It changes the attributes that the mask names, and the state only with IBV_QP_STATE.
  - ibv_query_qp(3) NOTES: The attributes that were set with ibv_modify_qp are valid in what it returns.
only: ib
matrix:
  attribute: {timeout: {timeout: 17}, retry_cnt: {retry_cnt: 3}, rnr_retry: {rnr_retry: 2}, reads: {max_rd_atomic: 1}}

server:
  qp: $attribute

steps:
  - server.modify_qp: {state: RTS, min_rnr_timer: 5}
  - server.query_qp:
    attr: $attribute
