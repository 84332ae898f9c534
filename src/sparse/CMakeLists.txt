treadle_add_joined(sparse matrix.cpp plan.cpp
  csr/assemble.cpp csr/node_layout.cpp csr/csr.cpp csr/galerkin.cpp csr/model_problems.cpp
  csr/operations.cpp
  csr/precise_residual.cpp csr/row_statistics.cpp csr/rows.cpp csr/symmetry.cpp csr/transpose.cpp)
treadle_add_joined(ordering
  ordering/dissection/bisection.cpp ordering/dissection/dissection.cpp ordering/dissection/flow.cpp
  ordering/dissection/hierarchy.cpp ordering/strong_components.cpp
  ordering/column_orders.cpp ordering/graph.cpp ordering/graph_growing.cpp
  ordering/graph_orders.cpp ordering/level_schedule.cpp ordering/locality.cpp
  ordering/matching.cpp ordering/metis_lock.cpp)
add_subdirectory(formats)
