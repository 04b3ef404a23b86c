# The fuzzers are built only with the preset `fuzz`; the tests replay their cases in any build.
add_library(glia_fuzz_targets STATIC targets.c)
glia_set_up(glia_fuzz_targets)
target_link_libraries(glia_fuzz_targets PUBLIC glia_test_support)

add_custom_target(fuzzers)
foreach(name csv arff idx npy libsvm fann model onnx fann_net libsvm_model layers)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL entry.c)
  glia_set_up(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE TARGET="${name}")
  target_link_libraries(fuzz_${name} PRIVATE glia_fuzz_targets -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
