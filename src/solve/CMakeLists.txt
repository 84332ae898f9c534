target_sources(treadle PRIVATE
  boundary.cpp examination.cpp facts.cpp row_weights.cpp system.cpp
  factored.cpp ladder.cpp stage.cpp stages.cpp
  climb.cpp iteration.cpp methods.cpp
  checks.cpp outcome.cpp report.cpp solver.cpp)
