/* Between dates and days since 1970. */
#include "data/dates.h"

#include "base/number.h"

enum { DAY = GLIA_DAY_SECONDS };

/* Counts from March, so that a leap day comes last. */
double glia_days_of(long year, long month, long day) {
    static const long lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 ||
        day > lengths[month - 1] + (month == 2 && is_leap))
        return NAN;
    year -= month < 3;
    const long days =
        365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day;
    return (double)(days - 719469);
}

/* Not gmtime, which on some systems ends in 2038 or starts in 1970. */
glia_date_text glia_date_spell(double days) {
    glia_date_text spelt = {""};
    const double seconds = round(days * DAY);
    const double day = floor(seconds / DAY);
    if (!(day >= glia_days_of(1, 1, 1) && day <= glia_days_of(9999, 12, 31)))
        return spelt;
    const long time = (long)(seconds - day * DAY);
    long year = (long)(1972 + day / 365.2425);
    long month = 12;
    while (!(glia_days_of(year, 1, 1) <= day))
        year--;
    while (glia_days_of(year, month, 1) > day)
        month--;
    glia_format(spelt.text, time ? sizeof spelt.text : sizeof "2000-01-01",
                "%04ld-%02ld-%02.0f %02ld:%02ld:%02ld", year, month,
                day - glia_days_of(year, month, 1) + 1, time / 3600, time / 60 % 60, time % 60);
    return spelt;
}
