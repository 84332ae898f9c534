treadle_add_joined(precond block_jacobi.cpp jacobi.cpp migrated.cpp renumbered.cpp spectrum.cpp
                   sweeps.cpp schur/schur.cpp)
treadle_add_joined(amg amg/aggregates.cpp amg/block_products.cpp amg/classical.cpp
                   amg/coarsening.cpp amg/coarsest.cpp amg/drift.cpp amg/levels.cpp amg/nodes.cpp
                   amg/splitting.cpp
                   amg/multigrid.cpp amg/patches.cpp amg/prolongator.cpp
                   amg/smoothed_aggregation.cpp amg/strength.cpp amg/tentative.cpp amg/upwind.cpp)
