add_library(treadle STATIC)
add_library(treadle::treadle ALIAS treadle)
target_compile_features(treadle PUBLIC cxx_std_20)
target_include_directories(treadle PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(treadle PRIVATE $<BUILD_INTERFACE:treadle_internal> OpenMP::OpenMP_CXX
                      hwy::hwy fmt::fmt treadle_amd treadle_camd treadle_colamd treadle_metis)

# A project that takes Treadle in, and sets no build type, still gets its speed.
target_compile_options(treadle PRIVATE $<$<CONFIG:>:-O3 -DNDEBUG>)

# A loop is compiled once for one thread and again for a team. Left to fuse multiplications and
# additions as it likes, the compiler would round the two differently.
target_compile_options(treadle PRIVATE -ffp-contract=off)

# Kernels hold vectors in arrays, which rules out SVE and RVV; SSSE3 and the AVX-512 extensions
# add nothing that they use. No code is peculiar to SSE4, so a debug build does without it.
set(sse4 $<$<NOT:$<CONFIG:Debug>>:HWY_SSE4|>)
set(avx512 HWY_AVX3|)
if(TREADLE_QUICK_CHECK AND EXISTS /proc/cpuinfo)
  # Sanitizers find nothing in code that this machine cannot run.
  file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512vl LIMIT_COUNT 1)
  if(NOT has_avx512)
    set(avx512 $<$<NOT:$<CONFIG:Debug>>:HWY_AVX3|>)
  endif()
endif()
target_compile_definitions(treadle_internal INTERFACE
  "HWY_DISABLED_TARGETS=(~(${avx512}HWY_AVX2|${sse4}HWY_NEON|HWY_EMU128|HWY_SCALAR))")

# treadle_add_joined(GROUP SOURCE...) compiles the sources as one, which saves parsing the same
# headers and instantiating the same templates for each.
set_target_properties(treadle PROPERTIES UNITY_BUILD ${TREADLE_UNITY_BUILD} UNITY_BUILD_MODE GROUP
                      UNITY_BUILD_CODE_AFTER_INCLUDE "#undef TREADLE_INSTANTIATE")
# GCC takes a joined file for a header, and warns of the private types in it.
target_compile_options(treadle PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
function(treadle_add_joined group)
  target_sources(treadle PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY treadle PROPERTIES UNITY_GROUP ${group})
endfunction()

add_subdirectory(core)
add_subdirectory(comm)
add_subdirectory(scan)
add_subdirectory(sparse)
add_subdirectory(dist)
add_subdirectory(io)
add_subdirectory(direct)
add_subdirectory(precond)
add_subdirectory(solve)
add_subdirectory(model)
add_subdirectory(scaling)

# Unless they are to be installed, these are built only for what links them.
set(optional EXCLUDE_FROM_ALL)
if(TREADLE_INSTALL)
  set(optional "")
endif()
add_subdirectory(c ${optional})
if(MPI_FOUND)
  add_subdirectory(mpi ${optional})
  option(TREADLE_BUILD_PETSC "Build the PETSc plug-in, where PETSc is found" ${PROJECT_IS_TOP_LEVEL})
  if(TREADLE_BUILD_PETSC)
    add_subdirectory(petsc ${optional})
  endif()
endif()
if(TREADLE_CUDA_FOUND)
  add_subdirectory(cuda ${optional})
endif()

# Only a header, so Treadle builds without Eigen.
find_package(Eigen3 CONFIG QUIET)
add_library(treadle_eigen INTERFACE)
add_library(treadle::eigen ALIAS treadle_eigen)
target_link_libraries(treadle_eigen INTERFACE treadle::treadle Eigen3::Eigen)
set_target_properties(treadle_eigen PROPERTIES EXPORT_NAME eigen)
