# conda-forge's GCC, which brings an old glibc. Nothing outside build/wheel is found.
get_filename_component(wheel_folder ${CMAKE_CURRENT_LIST_DIR}/../build/wheel ABSOLUTE)
cmake_host_system_information(RESULT wheel_machine QUERY OS_PLATFORM)
set(CMAKE_C_COMPILER ${wheel_folder}/compiler/bin/${wheel_machine}-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${wheel_folder}/compiler/bin/${wheel_machine}-conda-linux-gnu-g++)

set(CMAKE_FIND_ROOT_PATH ${wheel_folder})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
list(PREPEND CMAKE_PREFIX_PATH ${wheel_folder}/prefix)

# The linker drops unused sections. Messages do not name the folder of the build.
get_filename_component(wheel_source ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(CMAKE_C_FLAGS_INIT "-fPIC -ffunction-sections -fdata-sections -ffile-prefix-map=${wheel_source}=.")
# GCC 13 takes a span from a temporary for a dangling reference.
set(CMAKE_CXX_FLAGS_INIT
    "${CMAKE_C_FLAGS_INIT} -include ${CMAKE_CURRENT_LIST_DIR}/femode.h -Wno-dangling-reference")
