treadle_add_joined(sparse
  assemble.cpp block_size.cpp csr.cpp faults.cpp graph.cpp graph_orders.cpp level_schedule.cpp
  locality.cpp matching.cpp matrix.cpp metis_turn.cpp model_problems.cpp ordering.cpp plan.cpp
  precise_residual.cpp rows.cpp survey.cpp symmetry.cpp transpose.cpp)
treadle_add_joined(spread spread/border.cpp spread/numbering.cpp spread/own_rows.cpp
                   spread/parts.cpp spread/spread_matrix.cpp)
add_subdirectory(formats)
