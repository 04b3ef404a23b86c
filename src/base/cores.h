#ifndef GLIA_BASE_CORES_H
#define GLIA_BASE_CORES_H

#include <stddef.h>

/* The cores that the process may use, at least 1. */
size_t glia_usable_cores(void);

#endif
