# Each example is a test too, and fails unless it learns what it should.
function(glia_add_example name)
  add_executable(example_${name} ${name}.c)
  glia_set_up_strictly(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE glia::glia m)
  add_dependencies(glia_examples example_${name})
  add_test(NAME examples/${name} COMMAND example_${name} ${ARGN})
endfunction()

add_custom_target(glia_examples)
if(GLIA_BUILD_TOOL)
  add_dependencies(glia_examples glia_tool)
endif()

glia_add_example(and)
glia_add_example(or)
glia_add_example(xor)
glia_add_example(memory)
glia_add_example(encoder)
glia_add_example(rbf_or_mlp)
glia_add_example(segments)
glia_add_example(fashion_cnn)
glia_add_example(kernel_trick)
glia_add_example(own_loop)
glia_add_example(table ${CMAKE_CURRENT_SOURCE_DIR}/data/fruit-train.csv
                 ${CMAKE_CURRENT_SOURCE_DIR}/data/fruit-test.csv)
set_tests_properties(examples/table PROPERTIES
                     PASS_REGULAR_EXPRESSION "rows: (0\\.9|1\\.0).*105 g: lemon")
glia_add_example(credit_scoring ${CMAKE_CURRENT_SOURCE_DIR}/data/loans.csv)
set_tests_properties(examples/credit_scoring PROPERTIES
                     PASS_REGULAR_EXPRESSION "applicants: 0\\.[78].*2001: lend.*2002: refuse")
glia_add_example(exchange_rates)
glia_add_example(deploy ${CMAKE_CURRENT_SOURCE_DIR}/data/fruit-train.csv)
