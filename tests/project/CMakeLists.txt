# Tests of the project as a whole. They link the archive without this build's own flags.
function(glia_add_project_test name script)
  add_test(NAME project/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(project/${name} PROPERTIES ENVIRONMENT
    "SOURCE=${PROJECT_SOURCE_DIR};BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")
endfunction()

glia_add_project_test(structure structure)
glia_add_project_test(docs docs "${glia_more_libraries}")
foreach(way package pkg-config subdirectory fetch)
  glia_add_project_test(${way} packaging ${way})
endforeach()
glia_add_project_test(fashion fashion)
glia_add_project_test(libsvm libsvm)
glia_add_project_test(cortex cortex)
set_tests_properties(project/fashion project/libsvm project/cortex PROPERTIES SKIP_RETURN_CODE 77)
