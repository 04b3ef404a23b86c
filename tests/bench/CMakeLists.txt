# The benchmark's programs. tests/bench/run builds them all by the target `bench`.
add_custom_target(bench DEPENDS glia_tool)

function(glia_add_worker name source)
  add_executable(${name} ${source})
  glia_set_up(${name})
  add_dependencies(bench ${name})
endfunction()

glia_add_worker(glia_worker glia_worker.c)
target_link_libraries(glia_worker PRIVATE glia)

glia_add_worker(exported_worker exported_worker.c)
target_link_libraries(exported_worker PRIVATE ${CMAKE_DL_LIBS})

function(glia_add_peak table lanes)
  glia_add_worker(peak_${table} peak.c)
  target_compile_definitions(peak_${table} PRIVATE LANES=${lanes})
  target_compile_options(peak_${table} PRIVATE -O2 -ffp-contract=fast ${ARGN})
  target_link_libraries(peak_${table} PRIVATE Threads::Threads)
endfunction()

glia_add_peak(baseline 4)
if(GLIA_X86_64)
  glia_add_peak(avx2 8 -mavx2 -mfma)
  glia_add_peak(avx512 16 -mavx512f)
elseif(GLIA_AARCH64)
  glia_add_peak(neon 4)
endif()

find_library(GLIA_FANN floatfann)
if(GLIA_FANN)
  glia_add_worker(fann_worker fann_worker.c)
  target_link_libraries(fann_worker PRIVATE ${GLIA_FANN} m)
  add_executable(make_fann EXCLUDE_FROM_ALL ../exchange/fixtures/make_fann.c)
  glia_set_up(make_fann)
  target_link_libraries(make_fann PRIVATE ${GLIA_FANN} m)
endif()
