# These are compiled as one. The scans, which have many instances, are compiled beside them.
set(bindings arrays.cpp call.cpp factors.cpp files.cpp groups.cpp lock.cpp matrix.cpp module.cpp
    plan.cpp solvers.cpp)
set(scans scans.cpp)
list(TRANSFORM bindings PREPEND extension/)
list(TRANSFORM scans PREPEND extension/)
