foreach(name IN ITEMS data.c driver.h tl_harness.h memory.c trials.c)
  file(READ verify/driver/${name} text)
  string(APPEND driver "{\"${name}\", R\"driver(${text})driver\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS verify/driver/${name})
endforeach()
configure_file(verify/driver.cpp.in driver.cpp @ONLY)

add_library(treadle_loops STATIC
  describe.cpp loops.cpp modelling.cpp new_file.cpp search.cpp transformation.cpp
  analysis/dependences.cpp analysis/diagram.cpp analysis/null_space.cpp analysis/partitions.cpp
  c/arguments.cpp c/build_flags.cpp c/calls.cpp c/clang.cpp c/cxx.cpp c/file_text.cpp
  c/hidden_text.cpp c/library.cpp c/liveness.cpp c/macros.cpp c/origins.cpp c/ownership.cpp
  c/parse.cpp c/pragmas.cpp c/preprocessor.cpp c/purity.cpp c/reliance.cpp c/source.cpp
  c/spelling.cpp c/syntax.cpp c/thread_state.cpp c/tree_builder.cpp c/types.cpp c/written_type.cpp
  emit/ast.cpp emit/comments.cpp emit/contests.cpp emit/copies.cpp emit/counters.cpp
  emit/expressions.cpp emit/guard.cpp emit/holding.cpp emit/kernel.cpp emit/lines.cpp
  emit/narrowing.cpp emit/pragmas.cpp emit/preamble.cpp emit/printer.cpp emit/ranges.cpp
  emit/replacement.cpp emit/scan.cpp emit/scope.cpp emit/size_tests.cpp emit/statement_text.cpp
  emit/stealing.cpp
  inspect/inspections.cpp inspect/inspector.cpp inspect/rows.cpp inspect/slice.cpp
  inspect/slice_aborts.cpp inspect/slice_effects.cpp inspect/slice_loops.cpp
  inspect/slice_values.cpp
  model/accumulators.cpp model/affine.cpp model/arrays.cpp model/control.cpp model/definitions.cpp
  model/estimates.cpp model/extract.cpp model/flat_index.cpp model/holders.cpp model/idioms.cpp
  model/invariants.cpp model/isl.cpp model/limit.cpp model/loop_head.cpp model/memory_calls.cpp
  model/nest.cpp model/places.cpp model/premises.cpp model/privates.cpp model/ranking.cpp
  model/references.cpp model/scratch.cpp model/selections.cpp model/sum.cpp model/surroundings.cpp
  model/updates.cpp model/weights.cpp model/windows.cpp
  plan/bands.cpp plan/fusion.cpp plan/pivots.cpp plan/planner.cpp plan/registers.cpp
  plan/sinking.cpp plan/strides.cpp plan/threads.cpp plan/units.cpp plan/work.cpp
  schedule/freedom.cpp schedule/misfit.cpp schedule/obstacles.cpp schedule/perfect_nest.cpp
  schedule/schedule.cpp schedule/script.cpp schedule/settle.cpp schedule/steps.cpp
  verify/coverage.cpp verify/harness.cpp verify/process.cpp verify/roles.cpp verify/trial.cpp
  verify/trial_arrays.cpp verify/trial_variables.cpp verify/trials.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/driver.cpp)
target_compile_features(treadle_loops PUBLIC cxx_std_20)
target_include_directories(treadle_loops PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(treadle_loops PUBLIC treadle_internal fmt::fmt
                      PRIVATE treadle_isl treadle_libclang Threads::Threads)

# isl's header is large, so it is read once. The time goes into isl and libclang, not into this code.
set_target_properties(treadle_loops PROPERTIES UNITY_BUILD ${TREADLE_UNITY_BUILD}
                      UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(treadle_loops PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
