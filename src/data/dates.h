/* Dates, which glia holds as days since 1970-01-01, with the time of day as a fraction. */
#ifndef GLIA_DATA_DATES_H
#define GLIA_DATA_DATES_H

#include "base/text.h"

enum { GLIA_DAY_SECONDS = 86400 };

/* NaN for a day that does not exist. */
double glia_days_of(long year, long month, long day);

/* Reads a date in any usual spelling, with any time after it. Stores it as read with the day first
 * and with the month first; NaN where that cannot be. */
bool glia_read_date(glia_span text, double readings[2]);

/* Reads a date by a pattern of Java's SimpleDateFormat, such as "yyyy-MM-dd'T'HH:mm:ss". */
bool glia_read_patterned_date(glia_span text, const char *pattern, double *days);

#endif
