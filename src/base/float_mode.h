/* The floating-point mode that kernels run in: round to nearest, no traps, and subnormal numbers
 * flushed to zero. The moments of a dead unit decay through the subnormals, where some processors
 * are a hundred times slower. */
#ifndef GLIA_BASE_FLOAT_MODE_H
#define GLIA_BASE_FLOAT_MODE_H

#include <stdint.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#if defined(__x86_64__)

typedef unsigned glia_float_mode;
enum { GLIA_KERNEL_FLOAT_MODE = 0x9fc0 }; /* MXCSR: FTZ, every exception masked, DAZ. */

static inline glia_float_mode glia_float_mode_get(void) {
    return _mm_getcsr();
}

static inline void glia_float_mode_set(glia_float_mode mode) {
    _mm_setcsr(mode);
}

#elif defined(__aarch64__)

typedef uint64_t glia_float_mode;
enum { GLIA_KERNEL_FLOAT_MODE = 1 << 24 }; /* FPCR: FZ. The high half holds the flags, FPSR. */

static inline glia_float_mode glia_float_mode_get(void) {
    glia_float_mode control;
    glia_float_mode flags;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(flags) : : "memory");
    return control | flags << 32;
}

static inline void glia_float_mode_set(glia_float_mode mode) {
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1"
                     :
                     : "r"(mode & UINT32_MAX), "r"(mode >> 32)
                     : "memory");
}

#else
#include <fenv.h>
#define GLIA_FLOAT_ENVIRONMENT

typedef fenv_t glia_float_mode;

static inline void glia_float_mode_set(glia_float_mode mode) {
    fesetenv(&mode);
}

#endif

/* Returns the caller's mode, to be put back with glia_float_mode_set. */
static inline glia_float_mode glia_float_mode_enter(void) {
#ifdef GLIA_FLOAT_ENVIRONMENT
    glia_float_mode callers;
    feholdexcept(&callers);
    fesetround(FE_TONEAREST);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* FTZ and DAZ. */
#endif
#else
    const glia_float_mode callers = glia_float_mode_get();
    glia_float_mode_set(GLIA_KERNEL_FLOAT_MODE);
#endif
    return callers;
}

#endif
