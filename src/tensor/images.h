/* Sharing a batch of images among threads. Each row of a matrix is one image, height x width x
 * channels, and has GLIA_PANEL floats after it that kernels may run over into. */
#ifndef GLIA_TENSOR_IMAGES_H
#define GLIA_TENSOR_IMAGES_H

#include "tensor/product.h"

enum { GLIA_MOST_IMAGE_SHARDS = 16 };

typedef void glia_image_function(const void *job, size_t shard, size_t row);

/* Calls the function for each row, in order within each of `shards` stretches. Those do not depend
 * on the threads, and so neither do sums that are kept for each. `work` is for one row. */
void glia_for_each_image(const glia_engine *engine, size_t rows, size_t shards, size_t work,
                         glia_image_function *function, const void *job);

/* Adds the other shards' arrays, which lie `stride` apart, to the first. */
void glia_add_shards(float *first, size_t count, size_t shards, size_t stride);

#endif
