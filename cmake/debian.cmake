set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Treadle authors")
set(CPACK_PACKAGE_DESCRIPTION
    "The treadle command, and the C++ and C libraries with their files for CMake and pkg-config.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The C++ library needs these to link.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS libarchive-dev libfmt-dev libhwy-dev libmetis-dev
       libsuitesparse-dev zlib1g-dev)
# treadle-loops finds stddef.h and its like there.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libclang-common-19-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libeigen3-dev, libmumps-dev, libopenmpi-dev, openmpi-bin")
include(CPack)
