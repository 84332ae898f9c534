// The public interface across MPI ranks; link treadle::mpi.
//
// Every function that takes a communicator is collective, as are products and solves. An error on
// one rank is thrown on all, as an Error with the same message. Messages travel on a private
// duplicate.
#pragma once

#include <treadle/mpi/csr.hpp>
#include <treadle/mpi/job.hpp>
#include <treadle/mpi/matrix.hpp>
#include <treadle/mpi/scan.hpp>
#include <treadle/mpi/solver.hpp>
