#include "simd/kernels.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>

extern const glia_kernels glia_avx512_table, glia_avx2_table, glia_neon_table, glia_baseline_table;

const glia_kernels *glia_kernels_at(size_t index) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    const bool modern = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi");
    if (modern && __builtin_cpu_supports("avx512f") && index-- == 0)
        return &glia_avx512_table;
    if (modern && index-- == 0)
        return &glia_avx2_table;
#elif defined(__aarch64__)
    if (index-- == 0)
        return &glia_neon_table;
#endif
    return index == 0 ? &glia_baseline_table : NULL;
}

const glia_kernels *glia_kernels_choose(glia_error *error) {
    const glia_span wanted = glia_span_of(getenv("GLIA_SIMD"));
    for (size_t i = 0; glia_kernels_at(i); i++)
        if (wanted.length == 0 || glia_span_is_any_case(wanted, glia_kernels_at(i)->name))
            return glia_kernels_at(i);
    glia_set_error(error, GLIA_ERROR_ARGUMENT,
                   "GLIA_SIMD is \"%.*s\", which this processor cannot run; unset it to use %s",
                   GLIA_QUOTE(wanted), glia_kernels_at(0)->name);
    return NULL;
}

const char *glia_simd_name(glia_error *error) {
    const glia_kernels *kernels = glia_kernels_choose(error);
    return kernels ? kernels->name : NULL;
}
