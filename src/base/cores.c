#include "base/cores.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A container often sees every core of its host but may use only the time of a few. */
static size_t container_quota(void) {
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return SIZE_MAX;
    char line[64]; /* "QUOTA PERIOD", or "max PERIOD". */
    char *rest = fgets(line, sizeof line, file);
    (void)fclose(file);
    const size_t quota = rest ? strtoul(line, &rest, 10) : 0;
    const size_t period = quota ? strtoul(rest, NULL, 10) : 0;
    return period ? glia_divide_up(quota, period) : SIZE_MAX;
}

static long allowed_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
#ifdef _WIN32
    return pthread_num_processors_np();
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

size_t glia_usable_cores(void) {
    const long cores = allowed_cores();
    return cores > 1 ? glia_min((size_t)cores, container_quota()) : 1;
}
