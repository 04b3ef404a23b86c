#include "data/dates.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

enum { DAY = GLIA_DAY_SECONDS };

typedef struct scanner {
    const char *at, *end;
} scanner;

static bool take(scanner *text, const char *any) {
    const bool found = text->at < text->end && *text->at && strchr(any, *text->at);
    text->at += found;
    return found;
}

static void take_all(scanner *text, const char *any) {
    while (take(text, any))
        continue;
}

/* Returns how many digits there were. */
static size_t take_number(scanner *text, size_t most, long *value) {
    size_t digits = 0;
    for (*value = 0; digits < most && text->at < text->end && glia_is_digit(*text->at); digits++)
        *value = *value * 10 + (*text->at++ - '0');
    return digits;
}

static glia_span take_letters(scanner *text) {
    const char *start = text->at;
    while (text->at < text->end && glia_lower(*text->at) >= 'a' && glia_lower(*text->at) <= 'z')
        text->at++;
    return (glia_span){start, (size_t)(text->at - start)};
}

/* From 1; or 0. */
static long month_of(glia_span word) {
    static const char names[] = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|january|february|"
                                "march|april|may|june|july|"
                                "august|september|october|november|december";
    const size_t index = glia_choice_index(names, word);
    return glia_span_is_any_case(word, "sept") ? 9 : index == SIZE_MAX ? 0 : (long)(index % 12) + 1;
}

/* As POSIX reads two digits. */
static long full_year(long year, size_t digits) {
    return digits != 2 ? year : year + (year < 69 ? 2000 : 1900);
}

/* "Z", "UTC", "+01:00" or "GMT-0800", as seconds to add. */
static bool take_zone(scanner *text, double *seconds) {
    const glia_span name = take_letters(text);
    const bool is_west = text->at < text->end && *text->at == '-';
    long hours;
    long minutes;
    if (name.length > 0 && glia_choice_index("z|utc|gmt", name) == SIZE_MAX)
        return false;
    if (!take(text, "+-"))
        return true;
    const bool ok = take_number(text, 2, &hours) > 0;
    take(text, ":");
    take_number(text, 2, &minutes);
    *seconds += (double)((is_west ? 60 : -60) * (60 * hours + minutes));
    return ok;
}

static long on_the_clock(long hour, glia_span half) {
    return hour % 12 + (glia_span_is_any_case(half, "pm") ? 12 : 0);
}

static bool take_time(scanner *text, double *seconds) {
    long parts[4] = {0};
    size_t decimals = 0;
    if (take_number(text, 2, &parts[0]) == 0 || !take(text, ":") ||
        take_number(text, 2, &parts[1]) != 2 ||
        (take(text, ":") && take_number(text, 2, &parts[2]) != 2))
        return false;
    if (take(text, ".,"))
        decimals = take_number(text, 9, &parts[3]);
    take_all(text, " ");
    scanner ahead = *text;
    const glia_span half = take_letters(&ahead);
    if (glia_choice_index("am|pm", half) != SIZE_MAX) {
        parts[0] = on_the_clock(parts[0], half);
        *text = ahead;
    }
    take_all(text, " ");
    *seconds = (double)(3600 * parts[0] + 60 * parts[1] + parts[2]) +
               (double)parts[3] / pow(10, (double)decimals);
    return parts[0] <= 24 && parts[1] < 60 && parts[2] <= 60 && take_zone(text, seconds);
}

/* A number, or a month's name, whose digits are 0. */
typedef struct part {
    long value;
    size_t digits;
} part;

static bool take_part(scanner *text, part *found) {
    found->digits = take_number(text, 4, &found->value);
    scanner ahead = *text;
    const glia_span word = take_letters(&ahead);
    if (found->digits == 0)
        found->value = month_of(word);
    if (found->digits == 0 || glia_choice_index("st|nd|rd|th", word) != SIZE_MAX)
        *text = ahead;
    return found->digits > 0 ? found->digits != 3 : found->value > 0;
}

/* A month of a year stands for its first day. Excel writes it as Dec-23. */
static void read_month(const part parts[2], char mark, double readings[2]) {
    const bool year_first = parts[0].digits == 4;
    const part year = parts[!year_first];
    const part month = parts[year_first];
    if (year.digits == 4 && year.value >= 1800 &&
        (month.digits == 0 || (month.digits == 2 && (mark == '-' || mark == '/'))))
        readings[0] = readings[1] = glia_days_of(year.value, month.value, 1);
    else if (year.digits == 2 && month.digits == 0 && mark == '-')
        readings[0] = readings[1] = glia_days_of(full_year(year.value, 2), month.value, 1);
}

/* Only those who put the day first use dots. */
static void read_day(const part parts[3], char mark, double readings[2]) {
    const long year = full_year(parts[2].value, parts[2].digits);
    const bool is_named = parts[0].digits == 0 || parts[1].digits == 0;
    if (!is_named && !strchr("-/.", mark))
        return;
    if (parts[0].digits == 4 && parts[2].digits > 0) {
        readings[0] = readings[1] = glia_days_of(parts[0].value, parts[1].value, parts[2].value);
    } else if (parts[2].digits >= 2 && parts[0].digits + parts[1].digits > 0) {
        const double day_first = glia_days_of(year, parts[1].value, parts[0].value);
        const double month_first = glia_days_of(year, parts[0].value, parts[1].value);
        readings[0] = parts[0].digits == 0 ? month_first : day_first;
        readings[1] = is_named || mark == '.' ? readings[0] : month_first;
    }
}

static void skip_weekday(scanner *text) {
    scanner ahead = *text;
    const glia_span word = take_letters(&ahead);
    if (word.length < 3 ||
        glia_choice_index("mon|tue|wed|thu|fri|sat|sun", (glia_span){word.start, 3}) == SIZE_MAX)
        return;
    take_all(&ahead, ", ");
    *text = ahead;
}

/* "2023Q4", "2023-Q4", "Q4 2023" and "2023M12". */
static double read_period(scanner text) {
    long year = 0;
    long number = 0;
    const bool has_year = take_number(&text, 4, &year) == 4;
    take(&text, "- ");
    const bool is_quarter = take(&text, "Q");
    if (!(is_quarter || (has_year && take(&text, "M"))) ||
        take_number(&text, is_quarter ? 1 : 2, &number) == 0 ||
        (!has_year && (year != 0 || !take(&text, " -/") || take_number(&text, 4, &year) != 4)))
        return NAN;
    return text.at == text.end && year >= 1800
               ? glia_days_of(year, is_quarter ? 3 * number - 2 : number, 1)
               : (double)NAN;
}

bool glia_read_date(glia_span text, double readings[2]) {
    scanner rest = {text.start, text.start + text.length};
    part parts[3];
    double seconds = 0;
    readings[0] = readings[1] = read_period(rest);
    if (!isnan(readings[0]))
        return true;
    skip_weekday(&rest);
    if (!take_part(&rest, &parts[0]) || !take(&rest, "-/. "))
        return false;
    const char mark = rest.at[-1];
    take_all(&rest, " ");
    if (!take_part(&rest, &parts[1]))
        return false;
    if (rest.at == rest.end) {
        read_month(parts, mark, readings);
        return !isnan(readings[0]);
    }
    if (!take(&rest, "-/., "))
        return false;
    take_all(&rest, ", ");
    if (!take_part(&rest, &parts[2]))
        return false;
    take_all(&rest, "T,. ");
    if ((rest.at < rest.end && !take_time(&rest, &seconds)) || rest.at < rest.end)
        return false;
    read_day(parts, mark, readings);
    readings[0] += seconds / DAY;
    readings[1] += seconds / DAY;
    return !isnan(readings[0]) || !isnan(readings[1]);
}

/* The numeric letters of a pattern, in the order of their fields. */
static const char field_letters[] = "yMdHmsSh";

typedef struct patterned {
    long fields[sizeof field_letters - 1];
    double zone;
} patterned;

/* A field that abuts the next has as many digits as it has letters. */
static bool take_field(scanner *text, char letter, size_t letters, bool abuts, patterned *found) {
    const char *place = strchr(field_letters, letter);
    if (letter == 'M' && letters > 2)
        return (found->fields[1] = month_of(take_letters(text))) > 0;
    if (letter == 'a')
        found->fields[3] = on_the_clock(found->fields[3], take_letters(text));
    if (letter == 'E')
        take_letters(text);
    if (!place)
        return strchr("zZX", letter) ? take_zone(text, &found->zone)
                                     : letter == 'a' || letter == 'E';
    long *field = &found->fields[letter == 'h' ? 3 : place - field_letters];
    const size_t digits = take_number(text, abuts ? glia_min(letters, 4) : 4, field);
    if (letter == 'y' && letters <= 2)
        *field = full_year(*field, digits);
    return digits > 0;
}

static bool is_letter(char c) {
    return glia_lower(c) >= 'a' && glia_lower(c) <= 'z';
}

bool glia_read_patterned_date(glia_span text, const char *pattern, double *days) {
    scanner rest = {text.start, text.start + text.length};
    patterned found = {{1970, 1, 1}, 0};
    bool ok = true;
    for (bool is_quoted = false; ok && *pattern;) {
        const char own[] = {*pattern, '\0'};
        const size_t letters = is_letter(*pattern) && !is_quoted ? strspn(pattern, own) : 0;
        if (letters > 0)
            ok = take_field(&rest, *pattern, letters, is_letter(pattern[letters]), &found);
        else if (*pattern == '\'')
            is_quoted = !is_quoted;
        else
            ok = take(&rest, own);
        pattern += glia_max(letters, 1);
    }
    const long *at = found.fields;
    *days = glia_days_of(at[0], at[1], at[2]) +
            ((double)(3600 * at[3] + 60 * at[4] + at[5]) + (double)at[6] / 1000 + found.zone) / DAY;
    return ok && rest.at == rest.end && !isnan(*days) && at[3] <= 24 && at[4] < 60 && at[5] <= 60;
}
