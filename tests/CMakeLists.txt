find_package(Threads REQUIRED)
add_subdirectory(bench)
