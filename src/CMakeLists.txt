find_package(Threads REQUIRED)
find_package(ZLIB)
if(NOT ZLIB_FOUND)
  message(FATAL_ERROR "glia needs zlib; on Debian and Ubuntu, install zlib1g-dev")
endif()

add_library(glia STATIC
  base/context.c base/cores.c base/dictionary.c base/error.c base/memory.c base/names.c
  base/number.c base/pool.c base/quiet.c base/sink.c base/source.c base/system.c base/text.c
  simd/dispatch.c
  tensor/cholesky.c tensor/convolution.c tensor/csr.c tensor/distance.c tensor/engine.c
  tensor/gram.c tensor/images.c tensor/kernel_rows.c tensor/matrix.c tensor/product.c
  data/amounts.c data/arrays.c data/binding.c data/calendar.c data/categories.c data/dataset.c
  data/dates.c data/decode.c data/describe.c data/encode.c data/infer_inputs.c data/infer_targets.c
  data/match.c data/missing.c data/named_row.c data/quantities.c data/roles.c data/scaling.c
  data/schema.c data/sparse.c data/subset.c data/surprises.c data/totals.c
  readers/arff.c readers/arff_tokens.c readers/csv.c readers/csv_columns.c readers/csv_layout.c
  readers/csv_lines.c readers/csv_notation.c readers/csv_tokens.c readers/csv_walk.c
  readers/csv_words.c readers/fann.c readers/idx.c readers/kept.c readers/label_lists.c
  readers/libsvm.c readers/npy.c readers/raw_array.c readers/read.c readers/text_file.c
  layers/activation.c layers/augment.c layers/batchnorm.c layers/bins.c layers/channels_first.c
  layers/convolution.c layers/curve.c layers/dense.c layers/dropout.c layers/grid.c layers/kernel.c
  layers/layer.c layers/layernorm.c layers/map.c layers/noise.c layers/pairs.c layers/pooling.c
  layers/program.c layers/radial.c layers/vote.c layers/window.c
  model/batches.c model/bytes.c model/codebook.c model/coefficients.c model/decisions.c
  model/file.c model/fold.c model/halves.c model/lowering.c model/model.c model/network.c
  model/pass.c model/predict.c model/predictions_csv.c model/runner.c model/sections.c
  model/support_section.c model/widen.c
  train/calibration.c train/centres.c train/checkpoint.c train/defaults.c train/desk.c
  train/examples.c train/guard.c train/inherit.c train/kmeans.c train/landmarks.c train/lazy.c
  train/lbfgs.c train/learner.c train/least_squares.c train/loop.c train/map_start.c
  train/map_survey.c
  train/mapper.c train/mistakes.c train/moments.c train/online.c train/optimizer.c train/options.c
  train/quantiles.c train/rbf.c train/ridge.c train/shards.c train/targets.c train/trainer.c
  train/voronoi.c train/weights.c train/whitening.c
  train/svm/active.c train/svm/cache.c train/svm/columns.c train/svm/crew.c train/svm/descent.c
  train/svm/machines.c train/svm/platt.c train/svm/results.c train/svm/smo.c train/svm/subproblem.c
  train/svm/worker.c
  recipes/adaline.c recipes/autoencoder.c recipes/cnn.c recipes/fit.c recipes/formula.c
  recipes/hebb.c recipes/images.c recipes/logic.c recipes/mlp.c recipes/one_layer.c
  recipes/own_network.c recipes/perceptron.c recipes/rbf.c recipes/regression.c recipes/som.c
  recipes/svm.c
  evaluate/cross_validate.c evaluate/evaluate.c evaluate/folds.c evaluate/importance.c
  evaluate/map.c evaluate/measures.c evaluate/metrics.c evaluate/search.c
  forecast/backtest.c forecast/forecast.c forecast/series.c forecast/windows.c
  exchange/c_header.c exchange/c_routines.c exchange/c_source.c exchange/c_steps.c
  exchange/c_text.c exchange/draft.c exchange/export.c exchange/fann.c exchange/finish.c
  exchange/import.c exchange/libsvm.c exchange/words.c
  plot/axes.c plot/canvas.c plot/classes.c plot/contour.c plot/filters.c plot/importance.c
  plot/legend.c plot/lines.c plot/loss.c plot/map.c plot/network.c plot/regions.c plot/regression.c
  plot/report.c plot/scene.c plot/summary.c)
add_library(glia::glia ALIAS glia)
glia_set_up_library(glia)
set_target_properties(glia PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(glia INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(glia PRIVATE ZLIB::ZLIB Threads::Threads m)

set(more_libraries "")
find_package(Iconv QUIET)
if(NOT Iconv_FOUND)
  target_compile_definitions(glia PRIVATE GLIA_NO_ICONV)
elseif(NOT Iconv_IS_BUILT_IN)
  target_include_directories(glia PRIVATE ${Iconv_INCLUDE_DIRS})
  target_link_libraries(glia PRIVATE ${Iconv_LIBRARIES})
  set(more_libraries " -liconv")
endif()

if(GLIA_UTF8PROC AND NOT CMAKE_CROSSCOMPILING)
  find_path(GLIA_UTF8PROC_HEADERS utf8proc.h)
  find_library(GLIA_UTF8PROC_LIBRARY utf8proc)
endif()
if(GLIA_UTF8PROC AND GLIA_UTF8PROC_HEADERS AND GLIA_UTF8PROC_LIBRARY)
  target_compile_definitions(glia PRIVATE GLIA_UTF8PROC)
  target_include_directories(glia PRIVATE ${GLIA_UTF8PROC_HEADERS})
  target_link_libraries(glia PRIVATE ${GLIA_UTF8PROC_LIBRARY})
  set(glia_unicode ${GLIA_UTF8PROC_LIBRARY} PARENT_SCOPE)
  string(APPEND more_libraries " -lutf8proc")
else()
  set(glia_unicode "not used, so names match in any case only in ASCII (libutf8proc-dev)"
      PARENT_SCOPE)
endif()

include(cmake/Onnx.cmake)
if(glia_onnx_library)
  string(APPEND more_libraries " -lprotobuf-c")
  set(glia_onnx ON PARENT_SCOPE)
else()
  set(glia_onnx "left out (libprotobuf-c-dev, protobuf-c-compiler, libonnx-dev)" PARENT_SCOPE)
endif()
set(glia_more_libraries "${more_libraries}" PARENT_SCOPE)

if(GLIA_X86_64)
  set(tables avx512 avx2 baseline)
  glia_add_kernels(avx512 16 -mavx512f -mfma -mbmi -mpopcnt -mprefer-vector-width=512)
  glia_add_kernels(avx2 8 -mavx2 -mfma -mbmi -mpopcnt)
  glia_add_kernels(baseline 4)
elseif(GLIA_AARCH64)
  set(tables neon baseline)
  glia_add_kernels(neon 4)
  glia_add_kernels(baseline 4 -DGLIA_PORTABLE)
else()
  set(tables baseline)
  glia_add_kernels(baseline 4 -Wno-psabi)
endif()
foreach(table IN LISTS tables)
  target_sources(glia PRIVATE $<TARGET_OBJECTS:glia_${table}>)
endforeach()
list(JOIN tables ", " tables)
set(glia_tables ${tables} PARENT_SCOPE)
set(glia_zlib ${ZLIB_VERSION_STRING} PARENT_SCOPE)

if(GLIA_BUILD_TOOL)
  add_executable(glia_tool cli/arguments.c cli/coefficients.c cli/command.c cli/convert.c cli/cv.c
                 cli/eval.c cli/flags.c cli/forecast.c cli/help.c cli/info.c cli/main.c cli/map.c
                 cli/predict.c cli/print.c cli/progress.c cli/report.c cli/support.c cli/train.c)
  glia_set_up_strictly(glia_tool)
  set_target_properties(glia_tool PROPERTIES OUTPUT_NAME glia
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(glia_tool PRIVATE glia m)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET glia_tool POST_BUILD BYPRODUCTS ${PROJECT_BINARY_DIR}/glia.1
                       COMMAND glia_tool --man > ${PROJECT_BINARY_DIR}/glia.1)
  endif()
endif()
